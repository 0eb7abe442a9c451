"""A made-up field whose truth is known: which drug causes, and which treats, each illness."""

import random
from dataclasses import replace

from kbcore import pipeline
from kbcore.corpus.model import Document
from kbcore.ontology.model import IS_A, Concept, Edge, Ontology, Relation
from kbcore.settings import Backends, RunSettings

STEMS = [a + b for a in ("bal", "cor", "dex", "fen", "gal", "hep") for b in ("ami", "oro", "utu")]
DRUGS = [f"{stem}{ending}" for stem in STEMS for ending in ("zole", "pril")]
ILLNESSES = [f"{stem}{ending}" for stem in STEMS for ending in ("phobia", "plegia")]
CAUSING = [
    "{} causes {}.",
    "{} can lead to {}.",
    "In adults, {} provokes {}.",
    "{1} is caused by {0}.",
]
TREATING = ["{} relieves {}.", "{} is prescribed for {}.", "{1} responds to {0}."]

_draw = random.Random(0)
_pairs = _draw.sample([(drug, illness) for drug in DRUGS for illness in ILLNESSES], 260)
CAUSES, TREATS = _pairs[:140], _pairs[140:]
LISTED, HIDDEN = CAUSES[:100], CAUSES[100:]
DOCUMENTS = [
    Document(f"note-{drug}-{illness}-{copy}", "", _draw.choice(wordings).format(drug, illness))
    for pairs, wordings in ((CAUSES, CAUSING), (TREATS, TREATING))
    for drug, illness in pairs
    for copy in range(2)
]
UNLINKED = [(d, i) for d in DRUGS for i in ILLNESSES if (d, i) not in _pairs]
SETTINGS = RunSettings(("causes",), predict_phrases=False, kinds=(), index_corpus=False)


def ontology(*edges, listed=LISTED):
    """A concept's id is its label."""
    kinds = {"drug": DRUGS, "illness": ILLNESSES}
    names = [*kinds, *DRUGS, *ILLNESSES]
    return Ontology(
        "world",
        concepts={name: Concept(name, name) for name in names},
        relations={IS_A: Relation(IS_A, "is a", True), "causes": Relation("causes", "causes")},
        edges=[
            *(Edge(name, IS_A, kind) for kind, members in kinds.items() for name in members),
            *(Edge(drug, "causes", illness) for drug, illness in listed),
            *(Edge(*edge) for edge in edges),
        ],
    )


def mine(folder, *more, workers=1):
    documents = [
        Document(f"more-{number}", "", text) if isinstance(text, str) else text
        for number, text in enumerate(more)
    ]
    return pipeline.mine(
        ontology(),
        DOCUMENTS + documents,
        folder=folder,
        settings=SETTINGS,
        backends=Backends(workers=workers),
    )


def queue(facts, known=None, verdicts=None, **settings):
    (found,) = pipeline.complete(
        facts, known or ontology(), settings=replace(SETTINGS, **settings), verdicts=verdicts or {}
    ).queues
    return found


def by_pair(found):
    """Those that have a passage, best first."""
    return {(s.subject, s.object): s for s in found.suggestions if s.evidence}


def marked(passage):
    return {role: passage.text[start:end] for start, end, role in passage.highlights}


def files(folder):
    """When each was written. A seal is written by every run."""
    written = (path for path in folder.rglob("*") if path.is_file() and path.name != "seal")
    return {path: path.stat().st_mtime_ns for path in written}
