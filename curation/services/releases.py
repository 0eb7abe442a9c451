"""Recognising an ontology's next release, and saying how it differs from the last."""

from collections.abc import Callable, Sequence
from typing import Any

from curation.models import Release, Source
from curation.queries.sources import ready
from kbcore.ontology.model import Edge, Ontology
from kbcore.ontology.recognise import Format
from kbcore.ontology.releases import Comparison, compare, succeeds

MOST_LISTED = 200


def predecessor(
    source: Source, ontology: Ontology, parse: Callable[[Source], Ontology]
) -> Source | None:
    """The file that the admin named, or else one that it is plainly another release of."""
    held = list(ready(source.project, Source.Kind.ONTOLOGY))
    replaces = Source.objects.filter(pk=source.pk).values_list("replaces", flat=True).first()
    if named := [other for other in held if other.pk == replaces]:
        return named[0]
    for other in held:
        # A table of terms and a table of their edges name the same concepts, and are both needed.
        has_table = Format.TABLE.value in (source.report["format"], other.report["format"])
        if succeeds(ontology, parse(other), by_name_only=has_table):
            return other
    return None


def describe(source: Source, new: Ontology, previous: Source, old: Ontology) -> Release:
    """Not yet saved."""
    comparison = compare(old, new)
    return Release(
        project=source.project,
        name=source.release_name,
        previous=previous.release_name,
        changes=_changes(comparison, old, new),
        moves={
            "concepts": comparison.moved,
            "relations": comparison.moved_relations,
            "names": [old.name, new.name],
        },
    )


def listed(line: str, items: Sequence[str]) -> list[Any]:
    return [line, len(items), list(items[:MOST_LISTED])]


def _changes(comparison: Comparison, old: Ontology, new: Ontology) -> list[list[Any]]:
    concepts, relations = old.concepts | new.concepts, old.relations | new.relations
    before = new.concepts | old.concepts

    def concept(id: str) -> str:
        return f"{concepts[id].label} ({id})" if id in concepts else id

    def relation(id: str) -> str:
        return relations[id].label if id in relations else id

    def in_words(field: str, item: Any) -> str:
        if isinstance(item, Edge):
            return f"{concept(item.subject)} {relation(item.predicate)} {concept(item.object)}"
        if field.endswith("synonyms"):
            return f"“{item[1]}” for {concept(item[0])}"
        if field.endswith("phrases"):
            return f"“{item[1]}” for {relation(item[0])}"
        if field.endswith("relations"):
            return f"{relation(item)} ({item})"
        if field == "added":
            return concept(item)
        was = before[item].label if item in before else item
        if field == "relabelled":
            return f"{was} → {concept(item)}"
        successor = f" → {concept(comparison.moved[item])}" if field == "merged" else ""
        return f"{was} ({item}){successor}"

    return [
        [line, len(items), [in_words(field, item) for item in items[:MOST_LISTED]]]
        for field, line in comparison.lines().items()
        for items in [getattr(comparison, field)]
    ]
