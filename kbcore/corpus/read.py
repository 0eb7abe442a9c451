"""The documents in a user's file, whatever its format and however it is packed."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from kbcore.corpus import recognise
from kbcore.corpus.duplicates import distinct
from kbcore.corpus.model import Document
from kbcore.corpus.source import Source
from kbcore.errors import InputError
from kbcore.files import archives, limits
from kbcore.files.opening import name_of, open_binary
from kbcore.files.tables import UnclearColumns
from kbcore.reading import MAX_LISTED_SKIPS, ReadReport

__all__ = ["distinct", "read_corpus"]


def read_corpus(
    path: Path | str,
    *,
    name: str = "",
    report: ReadReport | None = None,
    columns: Mapping[str, str] | None = None,
) -> Iterator[Document]:
    """`name` is the file's name as its user knows it; `columns` answers UnclearColumns.

    Damage can show only at the file's end, so keep nothing until the last document is out.
    """
    path = Path(path)
    source = Source(path, name or name_of(path), report or ReadReport(), columns)
    archives.weigh_gzip(path, source.name)
    yield from _read(source, None, 0)


def _read(source: Source, budget: archives.Budget | None, depth: int) -> Iterator[Document]:
    with open_binary(source.path, source.name) as stream:
        start = stream.read(1024)
    budget = budget or archives.Budget(source.name, source.path.stat().st_size)
    if archives.is_tar(start):
        documents = _members(source, "tar", budget, depth + 1)
    elif not archives.is_zip(start):
        is_pdf = start.lstrip().startswith(b"%PDF-")
        documents = _records(
            source, recognise.pdf_format() if is_pdf else recognise.text_format(source)
        )
    elif office := recognise.office_format(source):
        documents = _records(source, office)
    else:
        documents = _members(source, "zip", budget, depth + 1)
    first = next(documents, None)
    if first is None:
        raise _no_documents(source)
    yield first
    yield from documents


def _records(source: Source, format: recognise.Format) -> Iterator[Document]:
    source.report.format, read = format
    for place, document in read(source):
        if not document.text.strip() and not document.title.strip():
            source.report.skip(place or source.name, "No title and no text")
        elif document.id:
            yield document
        else:
            yield replace(document, id=f"{source.name}, {place}" if place else source.name)


def _members(source: Source, kind: str, budget: archives.Budget, depth: int) -> Iterator[Document]:
    limits.ARCHIVE_DEPTH.check(depth, budget.name)
    members = archives.zip_members if kind == "zip" else archives.tar_members
    report, formats = source.report, set()
    report.format = kind
    question = None
    for name, unpack in members(source.path, source.name, budget):
        inner = ReadReport()
        try:
            yield from _read(Source(unpack(), name, inner, source.columns), budget, depth)
        except InputError as error:
            if isinstance(error, limits.LimitError):
                raise
            if isinstance(error, UnclearColumns):
                question = question or error
            report.skip(name, str(error))
            continue
        formats.add(inner.format)
        report.format = f"{kind} of {', '.join(sorted(formats))}"
        report.notes += inner.notes[: max(MAX_LISTED_SKIPS - len(report.notes), 0)]
        report.skipped += inner.skipped - len(inner.skips)
        for skip in inner.skips:
            report.skip(f"{name}, {skip.place}", skip.reason)
    if question and not formats:
        raise question


def _no_documents(source: Source) -> InputError:
    report = source.report
    cause = ""
    if report.skips:
        first = report.skips[0]
        cause = f" Skipped {report.skipped:,}, from {first.place}: {first.reason.rstrip('.')}."
    return InputError(
        f"{source.name} was read as {report.format}, but holds no documents.{cause} "
        "Check that it was exported with its titles and text."
    )
