"""From a project's ontology files to one merged ontology, and to its rows for browsing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from importlib.metadata import version
from typing import Any

import msgspec
import numpy as np

from curation import bulk, storage
from curation.jobs import Lease
from curation.models import (
    Concept,
    Disjointness,
    Edge,
    NameWord,
    Project,
    Relation,
    Snapshot,
    Source,
)
from curation.queries import word_index
from curation.queries.sources import ready
from curation.services import carrying, solr_names
from kbcore.ontology import model as engine
from kbcore.ontology import packing
from kbcore.ontology.model import Ontology
from kbcore.ontology.relations import expandable
from kbcore.reading import ReadReport

INDEXING = "Indexing the ontology"


def parse(source: Source, report: ReadReport | None = None) -> Ontology:
    from kbcore.ontology.read import read_ontology

    return read_ontology(
        storage.upload_path(source), name=source.name, report=report, columns=source.columns
    )


def merged(parts: Mapping[Source, Ontology]) -> Ontology:
    from kbcore.ontology.merge import merge

    return merge(
        [part for source, part in parts.items() if not source.is_reference],
        [part for source, part in parts.items() if source.is_reference],
    )


def load(project: Project) -> Ontology:
    """Its ontology files merged. They are read again only if the packed copy won't do."""
    sources = list(ready(project, Source.Kind.ONTOLOGY))
    with suppress(FileNotFoundError):
        packed = storage.packed_ontology_path(project).read_bytes()
        if ontology := packing.unpack(packed, _origin(sources)):
            return ontology
    return _merge_and_keep(project, {source: parse(source) for source in sources})


def _merge_and_keep(project: Project, parts: Mapping[Source, Ontology]) -> Ontology:
    ontology = merged(parts)
    if parts:
        storage.save_packed_ontology(project, packing.pack(ontology, _origin(parts)))
    return ontology


def _origin(sources: Iterable[Source]) -> str:
    """Another release may read the same files another way."""
    return repr([version("ontograft"), *((one.folder.hex, one.is_reference) for one in sources)])


def refresh(*, project: Project, lease: Lease, already_read: Mapping[int, Ontology]) -> None:
    """If the ontology files have changed, publish a new snapshot and carry decisions over to it."""
    sources = list(ready(project, Source.Kind.ONTOLOGY))
    made_from = [[source.pk, source.is_reference] for source in sources]
    if made_from != (project.snapshot.made_from if project.snapshot else []):
        lease.progress(INDEXING)
        parts = {source: already_read.get(source.pk) or parse(source) for source in sources}
        ontology = _merge_and_keep(project, parts)
        project.snapshot = _write(project, parts, ontology, made_from, lease) if parts else None
        # Before the snapshot is shown, so that a job cut short here is begun again.
        if parts:
            carrying.carry_over(project=project, parts=parts, ontology=ontology, lease=lease)
        with lease.publishing():
            project.save(update_fields=["snapshot"])
        solr_names.supersede(project=project)
    for old in project.snapshots.exclude(pk=project.snapshot_id or 0):
        for rows in (old.edges, old.concepts, old.words, old.disjoint):
            bulk.delete(rows.all())
        old.delete()


def _write(
    project: Project,
    parts: Mapping[Source, Ontology],
    ontology: Ontology,
    made_from: list[list[int]],
    lease: Lease,
) -> Snapshot:
    edited = [part for source, part in parts.items() if not source.is_reference]
    snapshot = project.snapshots.create(
        made_from=made_from,
        edited=[part.name for part in edited],
        prefixes=ontology.prefixes,
        language=ontology.language,
        scheme=ontology.scheme,
    )
    Relation.objects.bulk_create(
        Relation(
            snapshot=snapshot,
            identifier=choice.id,
            record=msgspec.to_builtins(ontology.relations[choice.id]),
            edges=choice.edges,
            recommended=choice.recommended,
        )
        for choice in expandable(ontology)
    )
    advance = lease.counter(INDEXING, len(ontology.concepts) + len(ontology.edges))
    ranked = sorted(ontology.concepts.values(), key=lambda concept: len(concept.label))
    bulk.insert(Concept, _concept_rows(snapshot, ranked, _owners(edited, ontology)), advance)
    bulk.insert(NameWord, _word_rows(snapshot, ranked), lambda _: advance(0))
    axioms = ({"snapshot_id": snapshot.pk, "first": a, "second": b} for a, b in ontology.disjoint)
    bulk.insert(Disjointness, axioms, lambda _: advance(0))
    edges = (
        {"snapshot_id": snapshot.pk, "subject": subject, "predicate": predicate, "object": object}
        for subject, predicate, object in sorted(ontology.edges)
    )
    bulk.insert(Edge, edges, advance)
    return snapshot


def _owners(edited: list[Ontology], ontology: Ontology) -> dict[str, str]:
    """The first that declares each concept, by its id once merged."""
    from kbcore.ontology.merge import concept_ids_in

    owners: dict[str, str] = {}
    for part in reversed(edited):
        ids = {} if part is edited[0] else concept_ids_in(ontology, part)
        owners |= {ids.get(id, id): part.name for id, c in part.concepts.items() if not c.stub}
    return owners


def _concept_rows(
    snapshot: Snapshot, ranked: list[engine.Concept], owners: Mapping[str, str]
) -> Iterator[dict[str, Any]]:
    for rank, concept in enumerate(ranked):
        synonyms = [synonym.text for synonym in concept.synonyms]
        names = [concept.label, concept.id, *concept.alt_ids, *synonyms]
        yield {
            "snapshot_id": snapshot.pk,
            "identifier": concept.id,
            "label": concept.label,
            "definition": concept.definition,
            "synonyms": synonyms,
            "obsolete": concept.obsolete,
            "ontology": owners.get(concept.id, ""),
            "search_text": "\n".join(["", *names, ""]).casefold(),
            "rank": rank,
        }


def _word_rows(snapshot: Snapshot, ranked: list[engine.Concept]) -> Iterator[dict[str, Any]]:
    ranks = defaultdict(list)
    for rank, concept in enumerate(ranked):
        if not concept.obsolete:
            names = [concept.label, concept.id, *concept.alt_ids]
            names += [synonym.text for synonym in concept.synonyms]
            for word in set(word_index.words(" ".join(names))):
                ranks[word].append(rank)
    for word in sorted(ranks):
        packed = np.array(ranks[word], word_index.RANK).tobytes()
        yield {"snapshot_id": snapshot.pk, "text": word, "ranks": packed}
