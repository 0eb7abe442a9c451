"""The texts that speed is measured on."""

from pathlib import Path
from typing import NamedTuple

from kbcore.corpus.model import Document
from kbcore.corpus.read import read_corpus

OTHERS = ("tasks/anatomy", "mentions/uberon", "tasks/drug-effects", "mentions/hpo")


class Text(NamedTuple):
    ontology: Path
    documents: list[Document]


def speed_texts(shared: Path) -> dict[str, Text]:
    """The code is profiled on the first, so the second shows how far its speed carries over."""

    def text(*folders: str) -> Text:
        corpora = (shared / "data" / folder / "corpus.jsonl.gz" for folder in folders)
        documents = [document for corpus in corpora for document in read_corpus(corpus)]
        return Text(shared / "data" / folders[0] / "ontology.obo.gz", documents)

    return {"health pages": text("tasks/phenotypes"), "textbook and papers": text(*OTHERS)}
