"""Taking the text of removed documents out of everything that quotes it.

A decision stays, but its copy of a passage is emptied. A digest is left in its place, by which
the passage is put back if its document is added again.
"""

import hashlib
import re
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from curation import bulk, storage
from curation.jobs import Lease
from curation.models import Decision, Job, Project, Queue, Source, Suggestion
from curation.queries.decisions import last_id
from curation.queries.sources import ready
from curation.services import findings, marking, queues, snapshots, sources, training
from curation.wording import STALE_REASON
from kbcore.corpus.definitions import definition_documents
from kbcore.corpus.model import Document

Passage = dict[str, Any]

WITHDRAWING = "Withdrawing removed passages"
GONE = "This passage was withdrawn with its source."
_NUMBERED_COPY = re.compile(r"#\d+\Z")


def withdraw_removed(*, project: Project, lease: Lease) -> None:
    leaving = list(project.sources.filter(status=Source.Status.LEAVING))
    if not leaving:
        return
    lease.progress(WITHDRAWING)
    # A phrase model reads an ontology's definitions as documents.
    has_trained = project.jobs.filter(kind=Job.Kind.EMBED).exists()
    if quoted := [one for one in leaving if has_trained or one.kind == Source.Kind.DOCUMENTS]:
        removed = _Removed(project, quoted)
        _outdate_runs(project)
        _from_shards(project, removed)
        _from_cards(project, removed, lease)
        newest = last_id(project)
        _from_decisions(_decisions(project), removed)
        with lease.publishing():  # an undo meanwhile has copied its decision's passages
            _from_decisions(_decisions(project.locked()).filter(pk__gt=newest), removed)
            marking.mark_unsourced(project)
    training.discard(project=project)
    with lease.publishing():
        for source in leaving:
            sources.discard(source)
    bulk.empty_log()


def restore(project: Project) -> None:
    """Give decisions back the withdrawn passages whose documents have been added again."""
    decisions = _decisions(project)
    emptied = dict(decisions.filter(evidence__icontains=GONE).values_list("pk", "evidence"))
    wanted = defaultdict(list)
    for pk, evidence in emptied.items():
        for passage in evidence:
            wanted[_plain(passage["document"])].append((pk, passage))
    refilled = {
        pk
        for document in (_documents(project) if wanted else ())
        for id in (document.id, *document.aliases)
        for pk, passage in wanted.get(_plain(id), ())
        if _refill(passage, document.title, document.text)
    }
    for pk in refilled:
        decisions.filter(pk=pk).update(evidence=emptied[pk])
    marking.mark_unsourced(project)


def mark_retracted(project: Project) -> None:
    """A paper may be retracted after it was quoted. From then on no export cites it."""
    held = ready(project, Source.Kind.DOCUMENTS).values_list("retracted", flat=True)
    if not (retracted := {id for ids in held for id in ids}):
        return

    def marked(passage: Passage) -> Passage:
        return (
            passage | {"retracted": True} if _plain(passage["document"]) in retracted else passage
        )

    _rewrite(_decisions(project), marked)
    marking.mark_unsourced(project)
    _rewrite(Suggestion.objects.filter(queue__run__project=project), marked)


def _decisions(project: Project) -> QuerySet[Decision]:
    return Decision.objects.filter(claim__project=project)


def _documents(project: Project) -> Iterator[Document]:
    for source in ready(project, Source.Kind.DOCUMENTS):
        yield from storage.load_documents(source)


def _quotable(source: Source) -> Iterator[Document]:
    if source.kind == Source.Kind.ONTOLOGY:
        return definition_documents(snapshots.parse(source))
    return storage.load_documents(source)


class _Removed:
    """The removed documents. Another source may hold the same paper, or use the same id."""

    def __init__(self, project: Project, leaving: Sequence[Source]) -> None:
        self.remaining: dict[str, list[str]] = {
            _plain(id): []
            for source in leaving
            for document in _quotable(source)
            for id in (document.id, *document.aliases)
        }
        for document in _documents(project):
            ids = [_plain(id) for id in (document.id, *document.aliases)]
            if any(id in self.remaining for id in ids):
                for id in ids:
                    self.remaining.setdefault(id, []).extend((document.title, document.text))

    def touches(self, document_id: str) -> bool:
        return _plain(document_id) in self.remaining

    def holds(self, passage: Passage) -> bool:
        texts = self.remaining.get(_plain(passage["document"]))
        return texts is not None and not any(passage["text"] in text for text in texts)


def _outdate_runs(project: Project) -> None:
    """A run loses what it mined even to a source that was added after it, and left again."""
    for run in project.runs.all():
        if run.inputs:
            run.inputs["sources"] = []
            run.save(update_fields=["inputs"])


def _from_shards(project: Project, removed: _Removed) -> None:
    """Shards without a removed document stay for the next run. What was derived from them goes."""
    import polars as pl

    folder = storage.shard_folder(project)
    for shard in folder.glob("*/"):
        table = shard / "documents.parquet"
        ids = pl.read_parquet(table, columns=["id"], glob=False)["id"] if table.exists() else None
        if ids is None or any(map(removed.touches, ids)):
            shutil.rmtree(shard)


def _from_cards(project: Project, removed: _Removed, lease: Lease) -> None:
    for queue in Queue.objects.filter(run__project=project):
        cards = queue.suggestions.all()
        for rows in _batches(cards):
            lease.progress(WITHDRAWING)
            hit = [(pk, evidence) for pk, evidence in rows if any(map(removed.holds, evidence))]
            with transaction.atomic():
                for pk, evidence in hit:
                    _trim(cards.filter(pk=pk), [p for p in evidence if not removed.holds(p)])
        with lease.publishing():
            project.locked()
            queues.apply_threshold(queue)
    for run in project.runs.all():
        bulk.delete(run.phrases.all())
        findings.discard(run)


def _trim(card: QuerySet[Suggestion], kept: list[Passage]) -> None:
    """A card that nobody has acted on goes with its last passage."""
    if not kept:
        card.filter(claim=None).delete()
    sound = {p["document"] for p in kept if not (p["negated"] or p["retracted"])}
    card.update(evidence=kept, documents=len(sound), reason=STALE_REASON)


def _from_decisions(decisions: QuerySet[Decision], removed: _Removed) -> None:
    def emptied(passage: Passage) -> Passage:
        is_due = "withdrawn" not in passage and removed.holds(passage)
        return _emptied(passage) if is_due else passage

    _rewrite(decisions, emptied)
    decisions.filter(evidence__icontains=GONE).update(reason=STALE_REASON)  # it may quote them


def _rewrite(rows: QuerySet[Any], change: Callable[[Passage], Passage]) -> None:
    for batch in _batches(rows):
        changed = {pk: new for pk, old in batch if (new := list(map(change, old))) != old}
        if changed:
            with transaction.atomic():
                for pk, passages in changed.items():
                    rows.model.objects.filter(pk=pk).update(evidence=passages)


def _emptied(passage: Passage) -> Passage:
    marks = ("highlights", "title_highlights")
    trace = {"length": len(passage["text"]), "digest": _digest(passage["text"])}
    trace |= {name: passage[name] for name in marks}
    return passage | {"text": GONE, "title": "", "withdrawn": trace} | {name: [] for name in marks}


def _refill(passage: Passage, title: str, text: str) -> bool:
    if trace := passage.get("withdrawn"):
        start = passage["start"]
        quoted = title if start is None else text[start : start + trace["length"]]
        if _digest(quoted) == trace["digest"]:
            del passage["withdrawn"], trace["length"], trace["digest"]
            passage.update(trace, text=quoted, title=title)
            return True
    return False


def _batches(rows: QuerySet[Any]) -> Iterator[list[tuple[int, list[Passage]]]]:
    for ids in bulk.batches(rows.values_list("pk", flat=True)):
        yield list(rows.model.objects.filter(pk__in=ids).values_list("pk", "evidence"))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _plain(document_id: str) -> str:
    """A run tells different documents with one id apart as "7" and "7#2"."""
    return _NUMBERED_COPY.sub("", document_id).casefold()
