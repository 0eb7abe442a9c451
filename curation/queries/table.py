"""Suggestions, filtered and sorted, at a cost that doesn't follow the size of the run.

If the filters that one index can test leave few rows, it finds them and they are sorted. If not,
matches are mostly common, so a walk along the index of the sort order soon fills a page. Databases
can't tell which case they are in, so `find` asks first.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from django.db.models import Case, F, FloatField, Q, QuerySet, When
from django.db.models.expressions import RawSQL
from django.db.models.lookups import GreaterThanOrEqual, LessThanOrEqual

from curation.models import Edge, Project, Queue, Status, Suggestion, User
from curation.models.runs import SUBJECT_ORDER
from curation.models.statements import EDGE, TRIPLE
from curation.queries import decisions, keyset, ontology, review, word_index
from kbcore.discovery.results import Kind
from kbcore.ontology.model import IS_A

FEW = 3000  # rows that can be sorted at once
FEW_CONCEPTS = 400
FEW_AMONG_FILTERS = 1500  # concepts of a word, if other filters may leave few of their rows
MOST_WORDS = 6
WAITING, ANY = "waiting", "any"  # beside each Status; waiting is open, from the threshold up
ORDERS = {
    "score": ("-score", "pk"),
    "low-score": ("score", "-pk"),
    "documents": ("-documents", "-score", "pk"),
    "subject": ("subject_order", "-score", "pk"),
}
# One end of these is a phrase, which the ontology can't help to find.
PHRASE_KINDS = (Kind.SYNONYM, Kind.CONCEPT, Kind.RELATION, Kind.RELATION_SYNONYM, TRIPLE)

Rows = QuerySet[Suggestion]


@dataclass(frozen=True)
class Filters:
    """The fields have the names that they have in a URL: see curation.forms.table."""

    relation: str = ""
    kind: str = ""
    view: str = ""  # "passages" or "inferred"
    concept: str = ""  # at either end
    branch: bool = False  # with all that are kinds of it
    search: str = ""
    min_score: float | None = None
    max_score: float | None = None
    documents: int | None = None  # at least
    status: str = WAITING
    reviewer: int | None = None
    sort: str = "score"

    @property
    def words(self) -> list[str]:
        return self.search.split()[:MOST_WORDS]

    @property
    def statuses(self) -> list[str]:
        return {WAITING: [Status.OPEN.value], ANY: Status.values}.get(self.status, [self.status])

    @property
    def inferred(self) -> list[bool]:
        return {"passages": [False], "inferred": [True]}.get(self.view, [False, True])


class Found(NamedTuple):
    rows: Rows  # in order: take a slice
    is_few: bool  # so they can be counted
    known_total: int | None


class _Word(NamedTuple):
    text: str
    respelled: list[str]  # concepts whose labels have it but for accents, which SQL can't ignore


def find(project: Project, user: User, filters: Filters) -> Found:
    queues = [
        queue
        for queue in review.all_queues(project)
        if filters.kind in ("", queue.kind)
        and (queue.kind != EDGE or filters.relation in ("", queue.predicate))
    ]
    rows = Suggestion.objects.annotate(subject_order=SUBJECT_ORDER).order_by(*ORDERS[filters.sort])
    if not queues:
        return Found(rows.none(), True, 0)
    words = [_word(project, text) for text in filters.words]
    wanted = _from_floors(queues, filters) & _condition(project, user, filters, words)
    rows = rows.filter(wanted)
    for ids in _shortlists(project, user, filters, words, queues, wanted):
        if len(ids[:FEW]) < FEW:
            return Found(rows.filter(pk__in=ids), True, None)
    if "score" in ORDERS[filters.sort][0]:
        rows = rows.filter(_score_range(queues, filters))
    return Found(rows, False, _counted(queues, filters))


def page(
    project: Project, user: User, filters: Filters, after: int | None, before: int | None
) -> tuple[keyset.Page[Suggestion], int | None]:
    """With the number of matches, if that is cheap to know."""
    found = find(project, user, filters)
    marks = published(project).annotate(subject_order=SUBJECT_ORDER)
    rows = keyset.page(found.rows, marks, after=after, before=before)
    return rows, found.rows.count() if found.is_few else found.known_total


def published(project: Project) -> Rows:
    """Those of the run before too, which may still be on someone's screen."""
    return Suggestion.objects.filter(
        queue__run__project=project, queue__run__published_at__isnull=False
    )


def _condition(project: Project, user: User, filters: Filters, words: list[_Word]) -> Q:
    """All but the kind and the threshold, which go by queue. It steers no query to an index."""
    tests: list[Any] = [Q(status__in=filters.statuses), *map(_has_word, words)]
    if filters.view:
        tests.append(Q(inferred__in=filters.inferred))
    if filters.relation:
        tests.append(Q(predicate=filters.relation))
    if filters.concept:
        concepts = _concepts(project, filters)
        tests.append(Q(subject__in=concepts) | Q(object__in=concepts))
    if filters.min_score is not None:
        tests.append(GreaterThanOrEqual(F("score") + 0, filters.min_score))
    if filters.max_score is not None:
        tests.append(LessThanOrEqual(F("score") + 0, filters.max_score))
    if filters.documents:
        tests.append(_has_documents(filters.documents))
    if filters.reviewer:
        tests.append(Q(claim__in=_reviewed(project, user, filters.reviewer)))
    return Q(*tests)


def _shortlists(
    project: Project,
    user: User,
    filters: Filters,
    words: list[_Word],
    queues: Sequence[Queue],
    wanted: Q,
) -> Iterator[QuerySet[Any] | list[Any]]:
    """Ids that include every match, each list straight from an index."""
    ids = Suggestion.objects.values_list("pk", flat=True)
    queued = ids.filter(queue__in=queues)

    def about(concepts: Any, *more: QuerySet[Any]) -> QuerySet[Any]:
        ends = queued.filter(subject__in=concepts), queued.filter(object__in=concepts)
        return ends[0].union(ends[1], *more, all=True)

    in_range = queued.filter(
        _score_range(queues, filters), status__in=filters.statuses, inferred__in=filters.inferred
    )
    yield in_range
    if filters.reviewer:
        yield ids.filter(claim__in=_reviewed(project, user, filters.reviewer))
    if filters.concept:
        yield about(_concepts(project, filters))
    if filters.documents:
        yield ids.filter(documents__gte=filters.documents)
        # Each may be common and both together rare, as with inferred rows that have documents.
        yield list(in_range.filter(_has_documents(filters.documents))[:FEW])
    is_alone = len(words) == 1 and not (filters.concept or filters.documents)
    most = FEW_CONCEPTS if is_alone else FEW_AMONG_FILTERS
    if named := [(word, list(_named(project, word)[:most])) for word in words]:
        word, concepts = min(named, key=lambda pair: len(pair[1]))
        if len(concepts) < most:
            worded = ids.filter(_has_word(word))
            near = about(
                concepts + word.respelled,
                worded.filter(queue__in=[q for q in queues if q.kind in PHRASE_KINDS]),
                worded.filter(claim__project=project),  # its concepts may have left the ontology
            )
            # With all the other filters, and as a list, since it is too dear to ask for twice.
            yield list(ids.filter(wanted, pk__in=near)[:FEW])


def _named(project: Project, word: _Word) -> QuerySet[Any, str]:
    named = ontology.concepts(project).filter(search_text__contains=word.text.casefold())
    return named.values_list("identifier", flat=True)


def _word(project: Project, text: str) -> _Word:
    def plain(name: str) -> str:
        return " ".join(word_index.words(name))

    ranks = word_index.candidates(project.snapshot_id or 0, text)
    near = ontology.concepts(project).filter(rank__in=ranks).values_list("identifier", "label")
    accented = ((id, label) for id, label in near if not (label + text).isascii())
    return _Word(text, [id for id, label in accented if plain(text) in plain(label)])


def _has_documents(fewest: int) -> Q:
    return Q(GreaterThanOrEqual(F("documents") + 0, fewest))


def _has_word(word: _Word) -> Q:
    return (
        Q(subject_label__icontains=word.text)
        | Q(object_label__icontains=word.text)
        | Q(subject__iexact=word.text)
        | Q(object__iexact=word.text)
        | Q(subject__in=word.respelled)
        | Q(object__in=word.respelled)
    )


def _concepts(project: Project, filters: Filters) -> list[str] | RawSQL:
    if not filters.branch:
        return [filters.concept]
    return RawSQL(
        "WITH RECURSIVE branch(id) AS (SELECT CAST(%s AS text) UNION "
        f"SELECT edge.subject FROM branch CROSS JOIN {Edge._meta.db_table} edge "
        "WHERE edge.snapshot_id = %s AND edge.object = branch.id AND edge.predicate = %s) "
        "SELECT id FROM branch",
        [filters.concept, project.snapshot_id or 0, IS_A],
    )


def _reviewed(project: Project, user: User, reviewer: int) -> QuerySet[Any]:
    return (
        decisions.visible(project, user).filter(user=reviewer, step__undone=False).values("claim")
    )


def _floor(queue: Queue, filters: Filters) -> float:
    return queue.threshold if filters.status == WAITING else 0


def _from_floors(queues: Sequence[Queue], filters: Filters) -> Q:
    """A row of any other queue has no floor, and so fails."""
    floors = (When(queue=queue, then=_floor(queue, filters)) for queue in queues)
    return Q(GreaterThanOrEqual(F("score") + 0, Case(*floors, output_field=FloatField())))


def _score_range(queues: Sequence[Queue], filters: Filters) -> Q:
    """A bound that excludes nothing is left out, or a walk might start from it, not its page."""
    lowest = max(min(_floor(queue, filters) for queue in queues), filters.min_score or 0)
    below = Q() if filters.max_score is None else Q(score__lte=filters.max_score)
    return below & Q(score__gte=lowest) if lowest else below


def _counted(queues: Sequence[Queue], filters: Filters) -> int | None:
    """Queues keep count of what is waiting, as long as no filter cuts across them."""
    if replace(filters, relation="", kind="", view="", sort="score") != Filters():
        return None
    if filters.relation and any(queue.kind != EDGE for queue in queues):
        return None
    return sum(
        queue.waiting_inferred if inferred else queue.waiting
        for queue in queues
        for inferred in filters.inferred
    )
