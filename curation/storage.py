"""The data folder.

secret-key, ontograft.sqlite3, broker/
projects/ID/sources/FOLDER/upload            the file as it was sent
projects/ID/sources/FOLDER/documents.jsonl   its documents, so that it is parsed only once
projects/ID/ontology.packed                  its ontologies merged, so that no run parses them
projects/ID/shards/                          facts, and what was derived from them
projects/ID/phrase-model/                    the trained vectors
"""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import msgspec
from django.conf import settings

from curation.models import Project, Source
from kbcore.corpus.model import Document
from kbcore.errors import InputError
from kbcore.files.durable import whole_file

PACKED_ONTOLOGY = "ontology.packed"


def prepare_home() -> None:
    """Make the folder and the secret key if need be. What this process writes is private."""
    os.umask(0o077)
    try:
        settings.HOME.mkdir(parents=True, exist_ok=True)
        if not settings.SECRET_KEY_FILE.exists():
            with _replacing(settings.SECRET_KEY_FILE) as file:
                file.write(secrets.token_urlsafe(50).encode())
    except OSError as error:
        raise InputError(
            f"Can't write to the data folder {settings.HOME}: {error.strerror}. "
            "Set ONTOGRAFT_HOME to a folder that you can write to."
        ) from error
    settings.SECRET_KEY = settings.SECRET_KEY_FILE.read_text()


def project_folder(project: Project) -> Path:
    return _project_folder(project.pk)


def shard_folder(project: Project) -> Path:
    return project_folder(project) / "shards"


def sources_folder(project: Project) -> Path:
    return project_folder(project) / "sources"


def upload_path(source: Source) -> Path:
    return _source_folder(source) / "upload"


def save_upload(source: Source, chunks: Iterable[bytes]) -> None:
    with _replacing(upload_path(source)) as file:
        file.writelines(chunks)


def save_documents(source: Source, documents: Iterable[Document]) -> None:
    with _replacing(_source_folder(source) / "documents.jsonl") as file:
        file.writelines(msgspec.json.encode(document) + b"\n" for document in documents)


def load_documents(source: Source) -> Iterator[Document]:
    with (_source_folder(source) / "documents.jsonl").open("rb") as file:
        yield from map(msgspec.json.Decoder(Document).decode, file)


def packed_ontology_path(project: Project) -> Path:
    return project_folder(project) / PACKED_ONTOLOGY


def save_packed_ontology(project: Project, packed: bytes) -> None:
    with _replacing(packed_ontology_path(project)) as file:
        file.write(packed)


def delete_files(source: Source) -> None:
    if source.kind == Source.Kind.ONTOLOGY:
        (_project_folder(source.project_id) / PACKED_ONTOLOGY).unlink(missing_ok=True)
    shutil.rmtree(_source_folder(source), ignore_errors=True)


def delete_project_files(project: Project) -> None:
    if (folder := project_folder(project)).exists():
        shutil.rmtree(folder)


def _project_folder(project_id: int) -> Path:
    return settings.HOME / "projects" / str(project_id)


def _source_folder(source: Source) -> Path:
    return _project_folder(source.project_id) / "sources" / source.folder.hex


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    with whole_file(path) as draft, draft.open("wb") as file:
        yield file
