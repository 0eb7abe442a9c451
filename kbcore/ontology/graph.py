"""What follows from an ontology's edges, each read as "every A has this relation to some B"."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Mapping

from kbcore.ontology.model import IS_A, Edge, Relation
from kbcore.ontology.relations import narrower


class Graph:
    def __init__(self, edges: Iterable[Edge], relations: Mapping[str, Relation]) -> None:
        self._transitive = {IS_A} | {r.id for r in relations.values() if r.transitive}
        self._holding = {p: [p, *narrower(relations, p)] for p in relations}
        self._objects: dict[str, dict[str, list[str]]] = defaultdict(dict)
        self._subjects: dict[str, dict[str, list[str]]] = defaultdict(dict)
        for edge in edges:
            self.add(edge)

    def add(self, edge: Edge) -> None:
        self._objects[edge.predicate].setdefault(edge.subject, []).append(edge.object)
        self._subjects[edge.predicate].setdefault(edge.object, []).append(edge.subject)

    def ancestors(self, concept: str) -> set[str]:
        return self.implied_objects(concept, IS_A)

    def implied_objects(self, subject: str, predicate: str) -> set[str]:
        kinds = self._reach([subject], IS_A)
        stated = [self._objects[p] for p in self._holding.get(predicate, [predicate])]
        inherited = [o for edges in stated for kind in kinds for o in edges.get(kind, ())]
        return set(self._reach(inherited, predicate))

    def entails(self, edge: Edge) -> bool:
        return edge.object in self.implied_objects(edge.subject, edge.predicate)

    def made_redundant(self, edge: Edge) -> list[Edge]:
        """Add the edge, and give the stated edges that follow from the rest only thanks to it."""
        if edge.object not in self._objects[edge.predicate].get(edge.subject, ()):
            self.add(edge)
        suspects = []
        for predicate in list(self._objects) if edge.predicate == IS_A else [edge.predicate]:
            subjects = below = self._below([edge.subject], predicate)
            objects = set(self._reach([edge.object], predicate))
            if edge.predicate == IS_A != predicate:  # it can be a step on either side of an edge
                pointing = [s for o in below for s in self._subjects[predicate].get(o, ())]
                subjects = below | self._below(pointing, predicate)
                objects |= self.implied_objects(edge.object, predicate)
            stated = self._objects[predicate]
            suspects += [
                Edge(s, predicate, o) for s in subjects for o in stated.get(s, ()) if o in objects
            ]
        return sorted(
            old
            for old in suspects
            if old != edge and self._follows(old, {old}) and not self._follows(old, {old, edge})
        )

    def _follows(self, edge: Edge, without: Collection[Edge]) -> bool:
        """Whether it is entailed by the edges above its subject, less these."""
        kept, seen, waiting = [], {edge.subject}, [edge.subject]
        while waiting:
            concept = waiting.pop()
            for predicate in {IS_A, edge.predicate}:
                objects = self._objects[predicate].get(concept, ())
                kept += [Edge(concept, predicate, above) for above in objects]
                waiting += [above for above in objects if above not in seen]
                seen.update(objects)
        rest = Graph((stated for stated in kept if stated not in without), {})
        rest._transitive = self._transitive
        return rest.entails(edge)

    def _below(self, starts: Iterable[str], predicate: str) -> set[str]:
        return set(self._reach(starts, predicate, downwards=True))

    def cycle(self, edge: Edge) -> list[str] | None:
        """The concepts on a cycle that the edge would close, from its subject round.

        A cycle is made of is_a edges and those of one transitive relation, whichever comes last.
        """
        for predicate in (IS_A, *sorted(self._transitive - {IS_A})):
            if edge.predicate not in (IS_A, *self._holding.get(predicate, ())):
                continue
            came_from = self._reach([edge.object], predicate)
            if edge.subject in came_from:
                path = [edge.subject]
                while (previous := came_from[path[-1]]) is not None:
                    path.append(previous)
                return [edge.subject, *reversed(path)]
        return None

    def _reach(
        self, starts: Iterable[str], predicate: str, downwards: bool = False
    ) -> dict[str, str | None]:
        """The starts and all above them, each with the concept that it was reached from."""
        ends = self._subjects if downwards else self._objects
        chaining = sorted({IS_A, predicate} & self._transitive)
        steps = [ends[p] for wide in chaining for p in self._holding.get(wide, [wide])]
        came_from: dict[str, str | None] = dict.fromkeys(starts)
        waiting = deque(came_from)
        while waiting:
            concept = waiting.popleft()
            for objects in steps:
                for above in objects.get(concept, ()):
                    if above not in came_from:
                        came_from[above] = concept
                        waiting.append(above)
        return came_from
