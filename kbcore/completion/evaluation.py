"""Hiding some of an ontology's own edges, and seeing how many each model brings back."""

import random
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from kbcore.arrays import Flags
from kbcore.completion.completer import Completer
from kbcore.completion.quality import Depth, ModelQuality, RelationQuality
from kbcore.completion.sparse import cells
from kbcore.errors import InputError
from kbcore.ontology.model import Edge, Ontology
from kbcore.settings import Model

# Gaps come in two sorts: subjects that nobody has worked on, and edges that somebody missed.
HIDDEN_SUBJECTS = HIDDEN_EDGES = 0.2
DEPTHS = (10, 50, 100, 500, 1000)
CURVE_POINTS = 60


def hide_edges(ontology: Ontology, predicate: str, seed: int) -> tuple[Ontology, list[Edge]]:
    """The ontology without some edges, or the inverse edges that would give them away."""
    draw = random.Random(seed).random
    edges = [edge for edge in ontology.edges if edge.predicate == predicate]
    untouched = {s for s in dict.fromkeys(e.subject for e in edges) if draw() < HIDDEN_SUBJECTS}
    hidden = [edge for edge in edges if edge.subject in untouched or draw() < HIDDEN_EDGES]
    relations = ontology.relations
    inverses = {r.id for r in relations.values() if r.inverse == predicate}
    inverses.add(relations[predicate].inverse)
    gone = {*hidden, *(Edge(o, inverse, s) for s, _, o in hidden for inverse in inverses)}
    return replace(ontology, edges=[edge for edge in ontology.edges if edge not in gone]), hidden


def evaluate_relation(whole: Completer, predicate: str) -> RelationQuality:
    ontology, settings = whole.structure.ontology, replace(whole.settings, focus=())
    visible, hidden = hide_edges(ontology, predicate, settings.seed)
    facts = whole.text.facts
    with TemporaryDirectory(dir=facts.folder) as scratch:
        completer = Completer(facts, visible, settings, whole.runner, Path(scratch))
        parts = completer.parts(predicate)
        gate = completer.gate(parts.aim, {})
        answers = completer.structure.matrix((edge.subject, edge.object) for edge in hidden)
        wanted = gate.allows(*answers.nonzero())
        linked = int((wanted & parts.links(*answers.nonzero())).sum())
        if not linked:
            raise InputError(
                f"The documents link none of the {len(hidden)} “{parts.aim.label}” edges that "
                "were hidden, so there is nothing to measure. Add edges or documents."
            )
        models = []
        for model in Model:
            found = completer.shortlist(parts, model)
            queue = gate.best_first(found.subject, found.object, found.score, settings.top)
            hits = cells(answers, found.subject[queue], found.object[queue]) > 0
            models.append(_quality(model, hits, linked))
    return RelationQuality(predicate, int(wanted.sum()), linked, models)


def _quality(model: Model, hits: Flags, linked: int) -> ModelQuality:
    found = np.cumsum(hits).tolist()

    def at(depth: int) -> Depth:
        count = found[depth - 1]
        return Depth(depth, count, round(count / depth, 4), round(count / linked, 4))

    spread = np.geomspace(min(5, len(found)), len(found), CURVE_POINTS) if found else ()
    precisions = [found[place] / (place + 1) for place in np.flatnonzero(hits).tolist()]
    return ModelQuality(
        model=model.value,
        depths=[at(depth) for depth in DEPTHS if depth <= len(found)],
        curve=[at(depth) for depth in sorted({round(depth) for depth in spread})],
        average_precision=round(sum(precisions) / linked, 4),
    )
