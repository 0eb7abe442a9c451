"""A run's results are written unseen, in short batches, and then shown all at once."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import Max, Q
from django.utils import timezone

from curation import bulk
from curation.jobs import Lease
from curation.models import (
    Claim,
    Decision,
    PredictedPhrase,
    Project,
    Queue,
    Run,
    Status,
    Suggestion,
)
from curation.models.statements import EDGE, TRIPLE
from curation.queries import decisions
from curation.queries.entailment import Patched, added_edge, removed_edge
from curation.queries.review import linked_cards
from curation.queries.runs import CLEARING, SAVING
from curation.services import card_rows, consequences, findings, queues
from curation.wording import KIND_NAMES, STALE_REASON
from kbcore.completion import results
from kbcore.discovery.results import KindQueue
from kbcore.ontology.model import Ontology


def publish(*, run: Run, completion: results.Completion, ontology: Ontology, lease: Lease) -> None:
    others = completion.discovery.queues if completion.discovery else []
    found: list[results.Queue | KindQueue] = [*completion.queues, *others]
    # Triples come from the phrase model. Unless these results have their own, they move over whole.
    kept = {TRIPLE} - {queue.kind for queue in others}
    draft = _Draft(run, ontology, lease, found, ~Q(kind__in=kept))
    bulk.insert(PredictedPhrase, _phrase_rows(run, completion, ontology), draft.keep_alive)
    if completion.discovery:
        findings.store(run=run, discovery=completion.discovery, advance=draft.advance)
    run.counts = list(completion.counts.items())
    run.skipped = [[ontology.relations[id].label, why] for id, why in completion.skipped.items()]
    draft.catch_up()
    with lease.publishing():
        project = draft.finish()
        Queue.objects.filter(run=project.run_id or 0, kind__in=kept).update(run=run)
        project.run = run
        project.save(update_fields=["run"])
        lease.progress(CLEARING)
    # Last, since it takes as long as the writing. The draft's project still has the run before.
    discard_earlier_runs(draft.project, run)


def publish_kind(*, run: Run, found: KindQueue, lease: Lease) -> None:
    """Replace the cards of one kind that names no concept, and leave the rest as they are.

    `run` is a new one to write them in. It goes on show only if the project has none yet.
    """
    discard_earlier_runs(Project.objects.get(pk=run.project_id), run)
    draft = _Draft(run, Ontology(""), lease, [found], Q(kind=found.kind))
    draft.catch_up()
    with lease.publishing():
        project = draft.finish()
        if project.run is None:
            project.run = run
            project.save(update_fields=["run"])
            return
        # The two queues change places, by way of a name that frees the new one's.
        new = run.queues.get(kind=found.kind)
        project.run.queues.filter(kind=found.kind).update(run=run, predicate="replaced")
        new.run = project.run
        new.save(update_fields=["run"])


class _Draft:
    """Writes the queues, and the cards that people have acted on, of the kinds in scope."""

    def __init__(
        self,
        run: Run,
        ontology: Ontology,
        lease: Lease,
        found: list[results.Queue | KindQueue],
        scope: Q,
    ) -> None:
        self.run, self.ontology = run, ontology
        self.advance = lease.counter(SAVING, sum(len(queue.suggestions) for queue in found))
        self.advance(0)
        self.project = Project.objects.get(pk=run.project_id)
        self.claims = self.project.claims.filter(scope)
        self.known = {claim.key: claim for claim in self.claims}
        self.last_claim = max((claim.pk for claim in self.known.values()), default=0)
        self.last_decision = run.last_decision
        retired = linked_cards(self.project.run_id, retired_by__in=self.claims)
        self.retired = {card.key: card for card in retired}
        self.written: set[tuple[str, str, str, str]] = set()
        for queue in found:
            self._write(queue)
        self._carry_over()

    def keep_alive(self, _: int) -> None:
        self.advance(0)

    def catch_up(self) -> None:
        """With what people have done since the run learned from them, or since the last call.

        Called before `finish`, it leaves little to do while curators wait for the lock.
        """
        project, run = self.project, self.run
        newest = self.claims.aggregate(id=Max("pk"))["id"] or 0, decisions.last_id(project)
        since = Decision.objects.filter(pk__gt=self.last_decision).values("claim")
        decided = set(self.claims.filter(pk__in=since).select_related("decision"))
        mirrored = []
        for claim in decided.union(self.claims.filter(pk__gt=self.last_claim)):
            written = self.known.pop(claim.key, None)
            if written and claim.decision_id and written.decision_id == claim.decision_id:
                continue
            if seen := linked_cards(project.run_id, claim=claim).first() or claim.decision:
                mirrored.append(queues.mirror(run, claim, seen))
        consequences.recheck(Patched(project), [card for card in mirrored if card.kind == EDGE])
        for claim in decided:
            self.advance(0)
            grounds = claim.decision or claim.decisions.latest("pk")
            if edge := added_edge(claim.kind, claim.edge, grounds.details):
                consequences.follow(project, run, edge, claim.status == Status.ACCEPTED)
            if edge := removed_edge(claim.kind, claim.edge):
                consequences.follow(project, run, edge, accepted=False)
        self.last_claim, self.last_decision = newest

    def finish(self) -> Project:
        """Take the project's lock, for the caller to put the results on show."""
        project, run = self.project.locked(), self.run
        self.catch_up()
        for queue in run.queues.all():
            if queue.threshold != queues.threshold_in_force(queue):
                queues.apply_threshold(queue)
        run.published_at = timezone.now()
        run.save()
        return project

    def _write(self, found: results.Queue | KindQueue) -> None:
        if isinstance(found, KindQueue):
            own = {"kind": found.kind, "label": KIND_NAMES[found.kind], "curve": [], "examples": 0}
        else:
            own = {
                "predicate": found.predicate,
                "label": self.ontology.relations[found.predicate].label,
                "curve": found.curve,
                "examples": found.examples,
            }
        queue = self.run.queues.create(
            threshold=found.threshold,
            proposed_threshold=found.threshold,
            score_meaning=found.score_meaning,
            **own,
        )
        bulk.insert(Suggestion, self._rows(queue, found.suggestions), self.advance)
        queues.apply_threshold(queue)

    def _rows(self, queue: Queue, found: Iterable[results.Suggestion]) -> Iterator[dict[str, Any]]:
        concepts, relations = self.ontology.concepts, self.ontology.relations
        for one in found:
            key = (queue.kind, one.subject, one.predicate, one.object)
            if key in self.written:
                continue
            self.written.add(key)
            row = card_rows.row(one, lambda id: concepts[id].label, lambda id: relations[id].label)
            claim, retired = self.known.get(key), self.retired.get(key)
            yield row | {"queue_id": queue.pk} | _standing(claim, retired)

    def _carry_over(self) -> None:
        """The cards of claims, and those that claims retired, which the run itself left out."""
        claimed = linked_cards(self.project.run_id, claim__in=self.claims)
        cards = {card.key: card for card in claimed if card.key in self.known} | self.retired
        # A withdrawal may take the card, but not the decision.
        for key, claim in self.known.items():
            if key not in cards and claim.decision:
                cards[key] = Suggestion(**claim.identity, **claim.decision.grounds)
        cards = {
            key: card
            for key, card in cards.items()
            if key not in self.written and not _is_groundless(card, self.known.get(key))
        }
        homes: dict[tuple[str, str], Queue] = {}
        rows = []
        for key, card in cards.items():
            if (home := (card.kind, card.predicate if card.kind == EDGE else "")) not in homes:
                homes[home] = queues.queue_for(self.run, card, card.predicate_label)
            fields = {
                "queue_id": homes[home].pk,
                "inferred": card.kind == EDGE and not card.evidence,
            }
            rows.append(
                card.identity | card.grounds | fields | _standing(self.known.get(key), card)
            )
        bulk.insert(Suggestion, rows, self.keep_alive)
        for queue in homes.values():
            queues.apply_threshold(queue)
        # The ontology may have changed since they were last judged to follow from it, or not to.
        undecided = self.claims.filter(kind=EDGE, status=Status.OPEN)
        doubtful = {
            *linked_cards(self.run.pk, claim__in=undecided),
            *linked_cards(self.run.pk, retired_by__in=self.claims),
        }
        consequences.recheck(Patched(self.project), doubtful)


def _is_groundless(card: Suggestion, claim: Claim | None) -> bool:
    """All its passages were withdrawn, and nobody's word on it stands."""
    if card.evidence or card.reason != STALE_REASON:
        return False
    return not (
        claim and (claim.decision_id or claim.status != Status.OPEN or claim.comments.exists())
    )


def _standing(claim: Claim | None, before: Suggestion | None) -> dict[str, Any]:
    status = claim.status if claim else Status.OPEN.value
    retired = (
        before if before and (status, before.status) == (Status.OPEN, Status.RETIRED) else None
    )
    return {
        "status": Status.RETIRED.value if retired else status,
        "claim_id": claim and claim.pk,
        "retired_by_id": retired and retired.retired_by_id,
    }


def discard_earlier_runs(project: Project, run: Run) -> None:
    """The one on show stays for another turn, since its cards are open in people's browsers."""
    for old in project.runs.exclude(pk__in=[run.pk, project.run_id or 0]):
        bulk.delete(Suggestion.objects.filter(queue__run=old))
        bulk.delete(old.phrases.all())
        findings.discard(old)
        old.delete()


def _phrase_rows(
    run: Run, completion: results.Completion, ontology: Ontology
) -> Iterator[dict[str, Any]]:
    for phrase in completion.phrases:
        yield {
            **phrase._asdict(),
            "run_id": run.pk,
            "subject_label": ontology.concepts[phrase.subject].label,
            "object_label": ontology.concepts[phrase.object].label,
        }
