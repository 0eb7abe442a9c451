"""Several ontologies as one."""

from collections.abc import Sequence

from kbcore.ontology.builder import Builder, successors
from kbcore.ontology.identifiers import name_in_id, to_iri
from kbcore.ontology.model import Concept, Ontology, Relation


def merge(edited: Sequence[Ontology], references: Sequence[Ontology] = ()) -> Ontology:
    """Where files disagree the earlier wins, so edited ones come before references."""
    parts = [*edited, *references]
    if len(edited) == len(parts) == 1:
        return edited[0]
    builder = Builder(parts[0].name if parts else "")
    merged = builder.ontology
    for position, part in enumerate(parts):
        ids, predicates = concept_ids_in(merged, part), relation_ids_in(merged, part)
        merged.version = merged.version if position else part.version
        merged.language = merged.language if position else part.language
        merged.scheme = merged.scheme if position else part.scheme
        merged.imports += [iri for iri in part.imports if iri not in merged.imports]
        merged.prefixes = part.prefixes | merged.prefixes
        for concept in part.concepts.values():
            _add_concept(merged, concept, ids, editable=position < len(edited))
        for relation in part.relations.values():
            _add_relation(merged, relation, ids, predicates)
        builder.edges += [
            (ids.get(s, s), predicates.get(p, p), ids.get(o, o)) for s, p, o in part.edges
        ]
        merged.disjoint += [(ids.get(a, a), ids.get(b, b)) for a, b in part.disjoint]
    # A stub may turn out to be an old id of a concept that another file declares.
    for id in successors(merged):
        if id in merged.concepts and merged.concepts[id].stub:
            del merged.concepts[id]
    return builder.finish()


def concept_ids_in(target: Ontology, source: Ontology) -> dict[str, str]:
    """The ids of `source` that `target` writes another way, or whose prefix means another there."""
    if not target.concepts:
        return {}
    known = {_iri(id, target): id for id in target.concepts}
    taken = tuple(
        f"{p}:" for p, iri in source.prefixes.items() if target.prefixes.get(p, iri) != iri
    )
    ids = {}
    for id in source.concepts:
        iri = _iri(id, source)
        if (new_id := known.get(iri, iri if id.startswith(taken) else id)) != id:
            ids[id] = new_id
    return ids


def relation_ids_in(target: Ontology, source: Ontology) -> dict[str, str]:
    """The relations of `source` that `target` has under another id."""
    known = {name: r.id for r in reversed(target.relations.values()) for name in _names(r, target)}
    known |= {_iri(id, target): id for id in target.relations}
    ids = {}
    for id, relation in source.relations.items():
        found = [known[name] for name in _names(relation, source) if name in known]
        if found and id not in target.relations:
            ids[id] = found[0]
    return ids


def _iri(id: str, ontology: Ontology) -> str:
    return to_iri(id, ontology.prefixes, ontology.name)


def _names(relation: Relation, ontology: Ontology) -> list[str]:
    ids = [relation.id, *relation.xrefs]
    return [*ids, *(_iri(id, ontology) for id in ids)]


def is_nameless(concept: Concept) -> bool:
    return concept.label in (concept.id, name_in_id(concept.id))


def _add_concept(merged: Ontology, concept: Concept, ids: dict[str, str], editable: bool) -> None:
    id = ids.get(concept.id, concept.id)
    held = merged.concepts.get(id)
    if held is None:
        held = merged.concepts[id] = Concept(id, id, stub=True, editable=False)
    if concept.stub:
        return
    # A nameless declaration, such as a patch makes, yields to a full one.
    if held.label == id or (is_nameless(held) and not is_nameless(concept)):
        held.label = id if concept.label == concept.id else concept.label
        held.obsolete |= concept.obsolete
        held.replaced_by = held.replaced_by or ids.get(concept.replaced_by, concept.replaced_by)
    held.stub = False
    held.editable |= editable
    held.definition = held.definition or concept.definition
    held.synonyms += concept.synonyms
    held.alt_ids += concept.alt_ids


def _add_relation(
    merged: Ontology, relation: Relation, ids: dict[str, str], predicates: dict[str, str]
) -> None:
    id = predicates.get(relation.id, relation.id)
    held = merged.relations.setdefault(id, Relation(id, id, annotation=relation.annotation))
    if held.label == id and relation.label != relation.id:
        held.label = relation.label
    held.transitive |= relation.transitive
    held.inverse = held.inverse or predicates.get(relation.inverse, relation.inverse)
    held.domain = held.domain or ids.get(relation.domain, relation.domain)
    held.range = held.range or ids.get(relation.range, relation.range)
    held.xrefs += [xref for xref in (relation.id, *relation.xrefs) if xref != id]
    held.synonyms += relation.synonyms
    held.parents += [predicates.get(parent, parent) for parent in relation.parents]
