"""What follows from the ontology once the accepted changes are made.

Only the edges round the concepts in question are read, so the cost doesn't follow its size.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from django.db import connection
from django.db.models import Q

from curation import bulk, models
from curation.models import Claim, Project, Status
from curation.models.statements import EDGE
from curation.queries import ontology
from curation.queries.rules import Rules
from kbcore.discovery.results import Kind
from kbcore.ontology.graph import Graph
from kbcore.ontology.model import IS_A, Edge

IDS_PER_QUERY = 400


def batches(ids: Iterable[str]) -> Iterator[list[str]]:
    return bulk.batches(sorted(ids), IDS_PER_QUERY)


def added_edge(kind: str, edge: Edge, details: Mapping[str, Any]) -> Edge | None:
    """The edge that accepting a statement adds between known concepts, if it adds one."""
    if kind == Kind.REPLACEMENT:
        return Edge(*details["replacement"])
    return edge if kind == EDGE else None


def removed_edge(kind: str, edge: Edge) -> Edge | None:
    return edge if kind in (Kind.REMOVAL, Kind.REPLACEMENT) else None


class Patched:
    """It remembers what it reads, so go on with `after` once a decision is saved."""

    def __init__(self, project: Project) -> None:
        self.project, self.rules = project, Rules(project)
        self.claim_of: dict[Edge, int] = {}  # for each accepted edge that was met
        self._removals: tuple[set[Edge], dict[Edge, int]] | None = None
        self._closures: dict[tuple[frozenset[str], frozenset[str], bool], set[Edge]] = {}

    def after(self, claim: Claim) -> "Patched":
        """Keeps what a decision on the claim can't have changed."""
        fresh = Patched(self.project)
        fresh.rules = self.rules
        if not removed_edge(claim.kind, claim.edge):
            fresh._removals = self._removals
            if claim.kind == EDGE and claim.predicate != IS_A:
                kept = self._closures.items()
                fresh._closures = {k: v for k, v in kept if claim.predicate not in k[1]}
                fresh.claim_of = {e: pk for e, pk in self.claim_of.items() if pk != claim.pk}
        return fresh

    def edges_from(
        self, concepts: Collection[str], predicate: str, down: bool = False
    ) -> set[Edge]:
        """All on which an entailment of this relation from, or else to, the concepts may rest."""
        if self.rules.is_transitive(predicate):
            return self._closure(concepts, self._steps(predicate), down)
        kinds = self._closure(concepts, {IS_A}, down)
        step = self._read(ends(concepts, kinds), self.rules.holding(predicate), down, onwards=False)
        far = {edge.subject if down else edge.object for edge in step}
        return kinds | step | self._closure(far, {IS_A}, down)

    def above(self, concepts: Collection[str], predicate: str = IS_A) -> set[str]:
        """With the concepts themselves, as is `below`."""
        return ends(concepts, self._closure(concepts, self._steps(predicate), False))

    def below(self, concepts: Collection[str], predicate: str = IS_A) -> set[str]:
        return ends(concepts, self._closure(concepts, self._steps(predicate), True))

    def graph(self, edges: Iterable[Edge], predicate: str) -> Graph:
        return Graph(edges, {id: self.rules.relation(id) for id in self.rules.holding(predicate)})

    def entails(self, edge: Edge, without: Edge | None = None) -> bool:
        edges = self.edges_from([edge.subject], edge.predicate) - {without}
        if self.rules.is_annotation(edge.predicate):
            return edge in edges
        return self.graph(edges, edge.predicate).entails(edge)

    def cycle(self, edge: Edge, without: Edge | None = None) -> list[str] | None:
        """The labels round the cycle that the edge would close."""
        for predicate in self._chains_through(edge):
            edges = self.edges_from([edge.object], predicate) - {without}
            graph = self.graph(sorted(edges), predicate)
            if path := graph.cycle(edge._replace(predicate=predicate)):
                names = ontology.labels(self.project, path)
                return [names[id] for id in path]
        return None

    def _chains_through(self, edge: Edge) -> list[str]:
        """The transitive relations that could lead on from the edge."""
        rules = self.rules
        if edge.predicate != IS_A:
            return list(filter(rules.is_transitive, rules.wider(edge.predicate)))
        chaining = sorted(filter(rules.is_transitive, rules.axioms.relations.keys() - {IS_A}))
        if not chaining:
            return [IS_A]
        # An ontology may have dozens of them, of which a concept has few.
        steps = {step for predicate in chaining for step in rules.holding(predicate)}
        leaving = self._read(self.above([edge.object]), steps, down=False, onwards=False)
        used = {step.predicate for step in leaving}
        return [IS_A, *(predicate for predicate in chaining if used & rules.holding(predicate))]

    def clash(self, edge: Edge) -> list[str] | None:
        """The labels of a concept, and of two disjoint ones that the edge would put it under."""
        if not self.rules.axioms.has_disjointness or self.rules.is_annotation(edge.predicate):
            return None
        axioms = models.Disjointness.objects.filter(snapshot_id=self.project.snapshot_id or 0)
        relation = self.rules.relation(edge.predicate)
        placed = [(edge.subject, relation.domain), (edge.object, relation.range)]
        for concept, parent in [(edge.subject, edge.object)] if edge.predicate == IS_A else placed:
            gained = self.above([parent]) - self.above([concept]) if parent else set()
            touched = axioms.filter(Q(first__in=gained) | Q(second__in=gained)).order_by("pk")
            if not (pairs := list(touched.values_list("first", "second"))):
                continue
            # Every kind of the subject gains its new parent too, but a range says nothing of them.
            moved = self.below([concept]) if concept == edge.subject else {concept}
            graph = Graph(self.edges_from(moved, IS_A), {})
            for kind in [concept, *sorted(moved - {concept})]:
                kinds = graph.ancestors(kind) | gained | {kind}
                if pair := next((pair for pair in pairs if kinds.issuperset(pair)), None):
                    names = ontology.labels(self.project, [kind, *pair])
                    return [names[id] for id in (kind, *pair)]
        return None

    def _steps(self, predicate: str) -> set[str]:
        chains = self.rules.is_transitive(predicate)
        return {IS_A, *(self.rules.holding(predicate) if chains else ())}

    def _edits(self) -> tuple[set[Edge], dict[Edge, int]]:
        """The stated edges that are to go, and those that take the place of some, with claims."""
        if self._removals is None:
            self._removals = gone, replacements = set[Edge](), dict[Edge, int]()
            for pk, kind, *edge, details in self.project.claims.filter(
                status=Status.ACCEPTED, kind__in=[Kind.REMOVAL, Kind.REPLACEMENT]
            ).values_list("pk", "kind", *Edge._fields, "decision__details"):
                gone.add(Edge(*edge))
                if new := added_edge(kind, Edge(*edge), details):
                    replacements[new] = pk
        return self._removals

    def _closure(self, concepts: Collection[str], predicates: set[str], down: bool) -> set[Edge]:
        key = frozenset(concepts), frozenset(predicates), down
        if key not in self._closures:
            found: set[Edge] = set()
            seen: set[str] = set()
            while waiting := ends(concepts, found) - seen:
                found |= self._read(waiting, predicates, down, onwards=True)
                # A stated edge was followed to its end, but an accepted one wasn't.
                seen |= ends(waiting, found - self.claim_of.keys())
            self._closures[key] = found = _reachable(concepts, found, down)
        return self._closures[key]

    def _read(
        self, concepts: Collection[str], predicates: set[str], down: bool, onwards: bool
    ) -> set[Edge]:
        """The edges that leave these concepts and, if `onwards`, all that stated edges lead to."""
        gone, replacements = self._edits()
        self.claim_of = replacements | self.claim_of
        near, far = ("object", "subject") if down else ("subject", "object")
        wanted = f"predicate IN ({', '.join(['%s'] * len(predicates))})"
        joined = f"FROM met CROSS JOIN {{}} e WHERE e.{near} = met.id AND e.{wanted}"
        stated = f"{joined.format(models.Edge._meta.db_table)} AND e.snapshot_id = %s"
        accepted = f"{joined.format(models.Claim._meta.db_table)} AND e.project_id = %s"
        in_snapshot: list[Any] = [*predicates, self.project.snapshot_id or 0]
        found = set()
        for batch in batches(concepts):
            starts = f"SELECT column1 FROM (VALUES {', '.join(['(%s)'] * len(batch))}) AS starts"
            further = f"UNION SELECT e.{far} {stated}" if onwards else ""
            with connection.cursor() as cursor:
                # Testing kind and status as one text keeps SQLite off their far longer indexes.
                cursor.execute(
                    f"WITH RECURSIVE met(id) AS ({starts} {further}) "
                    f"SELECT e.subject, e.predicate, e.object, 0 {stated} UNION ALL "
                    f"SELECT e.subject, e.predicate, e.object, e.id {accepted} "
                    "AND e.kind || ' ' || e.status = 'edge accepted'",
                    [*batch, *in_snapshot * (1 + onwards), *predicates, self.project.pk],
                )
                rows = [(Edge(*edge), claim) for *edge, claim in cursor.fetchall()]
            of_ontology = {edge for edge, claim in rows if not claim}
            added = {edge: claim for edge, claim in rows if claim and edge not in of_ontology}
            self.claim_of |= added
            found |= (of_ontology - gone) | added.keys()
        met = ends(concepts, found) if onwards else concepts
        return found | {
            edge
            for edge in replacements
            if edge.predicate in predicates and getattr(edge, near) in met
        }


def ends(concepts: Iterable[str], edges: Iterable[Edge]) -> set[str]:
    return {*concepts, *(end for edge in edges for end in (edge.subject, edge.object))}


def _reachable(concepts: Iterable[str], edges: Iterable[Edge], down: bool) -> set[Edge]:
    """Without those that lie beyond an edge that is to go."""
    leaving = defaultdict(list)
    for edge in edges:
        leaving[edge.object if down else edge.subject].append(edge)
    kept, waiting = set(), list(concepts)
    while waiting:
        for edge in leaving.pop(waiting.pop(), ()):
            kept.add(edge)
            waiting.append(edge.subject if down else edge.object)
    return kept
