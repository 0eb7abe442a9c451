"""Reading an ontology file, whatever its format."""

import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any, TextIO

from kbcore.errors import InputError
from kbcore.files.archives import is_zip, open_zip, weigh_gzip
from kbcore.files.json_text import json_blocks
from kbcore.files.opening import BLOCK, name_of, numbered_lines, open_binary, open_text
from kbcore.ontology.builder import Builder
from kbcore.ontology.entities import without_entities
from kbcore.ontology.functional import read_functional
from kbcore.ontology.model import IS_A, Ontology
from kbcore.ontology.obo import read_obo
from kbcore.ontology.obographs import read_obographs
from kbcore.ontology.owl_xml import read_owl_xml
from kbcore.ontology.rdf import read_rdf
from kbcore.ontology.recognise import Format, documents, recognise
from kbcore.ontology.semantics import interpret
from kbcore.ontology.statements import Statements
from kbcore.ontology.tables import read_tables
from kbcore.reading import ReadReport

_CODE_PAGE = re.compile(r"""encoding=["']((?!utf)[\w-]+)""", re.IGNORECASE)


def read_ontology(
    path: Path | str,
    *,
    name: str = "",
    report: ReadReport | None = None,
    columns: Mapping[str, str] | None = None,
) -> Ontology:
    """`name` is the file's name as its user knows it. `columns` answers `UnclearColumns`."""
    path = Path(path)
    name = name or name_of(path)
    weigh_gzip(path, name)
    builder = Builder(Path(name.removesuffix(".gz")).stem, report)
    builder.report.format = Format.TABLE.value
    if _is_workbook(path, name) or not _read_text(path, name, builder):
        read_tables(path, name, builder, columns)
    if not builder.ontology.concepts:
        raise _no_concepts(name, builder)
    ontology = builder.finish()
    _report_cycle(ontology, builder.report)
    return ontology


def _is_workbook(path: Path, name: str) -> bool:
    with open_binary(path, name) as stream:
        start = stream.read(5)
    if start == b"%PDF-":
        raise documents(name)
    if not is_zip(start):
        return False
    with open_zip(path, name) as archive:
        members = archive.namelist()
    if "word/document.xml" in members:
        raise documents(name)
    if not any(member.startswith("xl/") for member in members):
        raise InputError(f"{name} is a zip archive. Unpack it, and add the ontology file itself.")
    return True


def _read_text(path: Path, name: str, builder: Builder) -> bool:
    """False if the file can only be a table."""
    with open_text(path, name) as text:
        format = recognise(text.read(BLOCK), name)
        builder.report.format = format.value
        text.seek(0)
        if format is Format.OBO:
            read_obo(numbered_lines(text, name), name, builder)
        elif format is not Format.TABLE:
            interpret(_statements(text, format, name, builder.report), builder)
    return format is not Format.TABLE


def _take_declared_encoding(text: Any) -> None:
    """Unicode shows in the bytes, but a code page is only ever guessed unless the file names it."""
    declared = _CODE_PAGE.search(text.read(200))
    text.seek(0)
    if declared and not text.encoding.lower().startswith("utf"):
        with suppress(LookupError):
            text.reconfigure(encoding=declared[1], errors="replace")


def _statements(text: TextIO, format: Format, name: str, report: ReadReport) -> Statements:
    if format is Format.FUNCTIONAL:
        return read_functional(numbered_lines(text, name), name, report)
    if format in (Format.OWL_XML, Format.RDF_XML):
        _take_declared_encoding(text)
    if format is Format.OWL_XML:
        return read_owl_xml(text, name, report)
    if format is Format.OBO_GRAPHS:
        return read_obographs(json_blocks(text, name), name, report)
    if format is Format.JSON_LD:
        return read_rdf(json_blocks(text, name), format, name)
    if format is Format.RDF_XML:
        return read_rdf(map(str.encode, without_entities(text, name)), format, name)
    return read_rdf(map(str.encode, iter(partial(text.read, BLOCK), "")), format, name)


def _no_concepts(name: str, builder: Builder) -> InputError:
    advice = "Check that it is the whole ontology."
    if imports := builder.ontology.imports:
        advice = f"Imports aren't followed, so add the files that it imports: {', '.join(imports)}"
    elif skips := builder.report.skips:
        advice = f"Mend it, starting at {skips[0].place}: {skips[0].reason}."
    return InputError(
        f"{name} was read as {builder.report.format}, but holds no concepts. {advice}"
    )


def _report_cycle(ontology: Ontology, report: ReadReport) -> None:
    parents = defaultdict(list)
    for subject, predicate, object in ontology.edges:
        if predicate == IS_A:
            parents[subject].append(object)
    try:
        TopologicalSorter(parents).prepare()
    except CycleError as error:
        cycle = " is a ".join(error.args[1][::-1][:12])
        report.notes.append(f"The hierarchy has at least one cycle, kept as it is: {cycle}.")
