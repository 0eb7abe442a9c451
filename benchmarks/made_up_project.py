"""A project of any size, written straight into SQLite. Set Django up before importing this.

It has a concept for every 20 suggestions, with words as unevenly common as real ones. A fifth of
the suggestions are inferred, a tenth pass the threshold, and the best 2% have been decided.
"""

import random
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np
from django.core.management import call_command
from django.db import connection, transaction
from django.utils import timezone

from curation import bulk, storage
from curation.models import (
    Concept,
    Edge,
    Job,
    Membership,
    NameWord,
    Project,
    Queue,
    Role,
    Suggestion,
    User,
)
from curation.queries import word_index
from curation.services import queues
from kbcore.completion.results import Evidence

SHARES = [40, 20, 15, 10, 6, 4, 2.5, 0.5, 2]  # of eight relations, and synonyms
CURATORS = 20
DECIDE = (
    """INSERT INTO curation_claim (id, kind, subject, predicate, object, project_id, status,
         decision_id, merged_in, ontology)
       SELECT id, kind, subject, predicate, object, 1,
         IIF(id % 23 = 0, 'unsure', IIF(id % 3, 'accepted', 'rejected')), id, '', 'made-up'
       FROM curation_suggestion WHERE score > 0.98""",
    """UPDATE curation_suggestion SET claim_id = claim.id, status = claim.status
       FROM curation_claim claim WHERE claim.id = curation_suggestion.id""",
    f"""INSERT INTO curation_step (id, project_id, user_id, verb, label, claim_id, stopped_name,
         undone, created_at)
       SELECT id, 1, 1 + id % {CURATORS}, status, '', id, '', 0, DATETIME() FROM curation_claim""",
    f"""INSERT INTO curation_decision (id, claim_id, step_id, user_id, verdict, reason_code, struck,
         final, created_at, subject_label, predicate_label, object_label, score, reason, documents,
         evidence, details)
       SELECT id, id, id, 1 + id % {CURATORS}, status, '', '[]', 1, DATETIME(), subject_label,
         predicate_label, object_label, score, reason, documents, evidence, details
       FROM curation_suggestion WHERE claim_id IS NOT NULL""",
)


def ensure_project(size: int) -> Membership:
    storage.prepare_home()
    call_command("migrate", verbosity=0)
    if not Project.objects.exists():
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("PRAGMA cache_size = -500000")
            _fill(size, random.Random(0))
        connection.close()  # what is measured gets the usual cache
    return Membership.objects.earliest("pk")


def _fill(size: int, chance: random.Random) -> None:
    project = Project.objects.create(name="Made up")
    for n in range(CURATORS):
        project.memberships.create(user=User.objects.create_user(f"curator-{n}"), role=Role.CURATOR)
    labels = [
        " ".join(f"w{int(5000 ** chance.random())}a" for _ in range(3))
        for _ in range(max(1000, size // 20))
    ]
    _add_ontology(project, labels)
    job = project.jobs.create(kind=Job.Kind.RUN, status=Job.Status.DONE)
    project.run = run = project.runs.create(
        job=job, inputs={}, shards=[], last_decision=0, published_at=timezone.now()
    )
    project.save()
    fixed = {"threshold": 0.9, "proposed_threshold": 0.9, "curve": [], "examples": 0}
    for n, share in enumerate(SHARES):
        kind, predicate = ("edge", f"r{n}") if n < len(SHARES) - 1 else ("synonym", "")
        queue = run.queues.create(kind=kind, predicate=predicate, label=predicate or kind, **fixed)
        bulk.insert(
            Suggestion, _rows(queue, int(size * share / 100), labels, chance), lambda _: None
        )
    with connection.cursor() as cursor:
        for statement in DECIDE:
            cursor.execute(statement)
    for queue in run.queues.all():
        queues.apply_threshold(queue)


def _add_ontology(project: Project, labels: list[str]) -> None:
    project.snapshot = snapshot = project.snapshots.create(
        made_from=[], edited=["made-up"], prefixes={}
    )
    shared = {"snapshot": snapshot, "synonyms": [], "obsolete": False, "ontology": "made-up"}
    Concept.objects.bulk_create(
        Concept(identifier=f"C:{n}", label=text, search_text=f"\n{text}\nc:{n}\n", rank=n, **shared)
        for n, text in enumerate(labels)
    )
    ranks = defaultdict(list)
    for rank, text in enumerate(labels):
        for word in word_index.words(f"{text} C:{rank}"):
            ranks[word].append(rank)
    NameWord.objects.bulk_create(
        NameWord(snapshot=snapshot, text=word, ranks=np.array(found, word_index.RANK).tobytes())
        for word, found in ranks.items()
    )
    Edge.objects.bulk_create(
        Edge(snapshot=snapshot, subject=f"C:{n}", predicate="is_a", object=f"C:{(n - 1) // 5}")
        for n in range(1, len(labels))
    )


def _rows(
    queue: Queue, count: int, labels: list[str], chance: random.Random
) -> Iterator[dict[str, Any]]:
    for rank, pair in enumerate(chance.sample(range(len(labels) ** 2), count)):
        subject, object = divmod(pair, len(labels))
        documents = 0 if chance.random() < 0.2 else int(chance.paretovariate(1.2))
        text = f"{labels[subject]} and {labels[object]}" + ", and so on" * 15
        yield {
            "queue_id": queue.pk,
            "kind": queue.kind,
            "subject": f"C:{subject}",
            "predicate": queue.predicate,
            "object": f"C:{object}",
            "subject_label": labels[subject],
            "predicate_label": queue.label,
            "object_label": labels[object],
            "score": 1 - (rank + chance.random()) / count,
            "reason": "It was made up.",
            "documents": documents,
            "evidence": [
                msgspec.to_builtins(Evidence(f"doc-{n}", "A title", "", text, 0, ()))
                for n in range(min(documents, 3))
            ],
            "details": {},
            "inferred": not documents,
            "status": "open",
        }
