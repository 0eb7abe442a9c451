"""An ontology as numbered concepts and sparse matrices."""

from collections import defaultdict
from collections.abc import Iterable
from copy import copy
from functools import cached_property, reduce

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from kbcore.arrays import Flags, Ints
from kbcore.completion.closure import closure
from kbcore.completion.sparse import binary, cells, indicator, product_cells
from kbcore.ontology.model import IS_A, Edge, Ontology
from kbcore.ontology.relations import narrower

FUNCTION_WORDS = ["of", "the", "and", "or", "in", "to", "with", "s"]


class Structure:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.ids = list(ontology.concepts)
        self.number = {concept: number for number, concept in enumerate(self.ids)}
        self.size = len(self.ids)
        self._edges = self._by_predicate(ontology.edges)
        self._reach: dict[str, csr_array] = {}
        self.predicates = sorted(self._edges)

    def matrix(self, pairs: Iterable[tuple[str, str]]) -> csr_array:
        numbers = [self.number[concept] for pair in pairs for concept in pair]
        rows, columns = np.array(numbers, dtype=np.int32).reshape(-1, 2).T
        return indicator(rows, columns, (self.size, self.size))

    def edges(self, predicate: str) -> csr_array:
        """A row per subject and a column per object."""
        return self._edges[predicate] if predicate in self._edges else self.matrix([])

    def without_edges(self, predicate: str, subjects: Flags) -> "Structure":
        """The same ontology, as if these subjects had no edge of the relation."""
        kept = csr_array(self.edges(predicate) * ~subjects[:, None])
        kept.eliminate_zeros()
        return self._replacing({predicate: kept})

    def with_edges(self, edges: Iterable[Edge]) -> "Structure":
        if not (added := self._by_predicate(edges)):
            return self
        return self._replacing({p: binary(self.edges(p) + more) for p, more in added.items()})

    def _replacing(self, edges: dict[str, csr_array]) -> "Structure":
        # Worked out here so that all copies share them.
        _ = self.label_words, self.descendants
        other = copy(self)
        other._edges, other._reach = self._edges | edges, {}
        if IS_A in edges:
            for stale in ("children", "above", "descendants"):
                vars(other).pop(stale, None)
        return other

    def _by_predicate(self, edges: Iterable[Edge]) -> dict[str, csr_array]:
        ends = defaultdict(list)
        for subject, predicate, object_ in edges:
            ends[predicate].append((subject, object_))
        return {predicate: self.matrix(pairs) for predicate, pairs in ends.items()}

    def numbers(self, column: str) -> pl.Expr:
        """A column of ids as numbers; null for a concept that this release doesn't have."""
        return pl.col(column).cast(self._id_type, strict=False).to_physical().cast(pl.Int32)

    def is_transitive(self, predicate: str) -> bool:
        relation = self.ontology.relations.get(predicate)
        return predicate == IS_A or (relation is not None and relation.transitive)

    def label(self, concept: int) -> str:
        return self.ontology.concepts[self.ids[concept]].label

    def under(self, concepts: Iterable[int]) -> Flags:
        """These concepts, and all below them."""
        chosen = np.zeros(self.size, dtype=np.float32)
        chosen[list(concepts)] = 1
        return self.above @ chosen > 0

    @property
    def parents(self) -> csr_array:
        return self.edges(IS_A)

    @cached_property
    def children(self) -> csr_array:
        return self.parents.T.tocsr()

    @cached_property
    def above(self) -> csr_array:
        """Each concept's ancestors, and itself."""
        return closure(self.parents)

    @cached_property
    def descendants(self) -> Ints:
        """How many each concept has, counting itself."""
        return np.bincount(self.above.indices, minlength=self.size)

    def holding(self, predicate: str) -> csr_array:
        """Its edges, and those of the relations below it."""
        below = narrower(self.ontology.relations, predicate)
        return reduce(lambda edges, p: binary(edges + self.edges(p)), below, self.edges(predicate))

    def reach(self, predicate: str) -> csr_array:
        """For each object, all the objects that an edge to it implies."""
        if predicate == IS_A or not self.is_transitive(predicate):
            return self.above
        if predicate not in self._reach:
            self._reach[predicate] = closure(binary(self.parents + self.holding(predicate)))
        return self._reach[predicate]

    def lists(self, predicate: str, subjects: Ints, objects: Ints) -> Flags:
        return cells(self.edges(predicate), subjects, objects) > 0

    def entails(self, predicate: str, subjects: Ints, objects: Ints) -> Flags:
        """`Graph.entails`, for many pairs at once."""
        distinct, which = np.unique(subjects, return_inverse=True)
        inherited = self.above[distinct] @ self.holding(predicate)
        return product_cells(inherited, self.reach(predicate), which, objects) > 0

    def closes_cycle(self, predicate: str, subjects: Ints, objects: Ints) -> Flags:
        """`Graph.cycle`, for many pairs at once."""
        closing, relations = subjects == objects, self.ontology.relations
        for chained in filter(self.is_transitive, dict.fromkeys([IS_A, *relations])):
            is_step = predicate in (IS_A, chained, *narrower(relations, chained))
            if is_step and (chained == IS_A or self.holding(chained).nnz):
                closing |= cells(self.reach(chained), objects, subjects) > 0
        return closing

    @cached_property
    def live(self) -> Flags:
        return np.array([not concept.obsolete for concept in self.ontology.concepts.values()])

    @cached_property
    def editable(self) -> Flags:
        return np.array([concept.editable for concept in self.ontology.concepts.values()])

    @cached_property
    def label_words(self) -> csr_array:
        labels = pl.Series([c.label for c in self.ontology.concepts.values()], dtype=pl.String)
        words = (
            pl.DataFrame({"word": labels.str.to_lowercase().str.extract_all(r"\w+")})
            .with_row_index("concept")
            .explode("word")
            .filter(~pl.col("word").is_in(FUNCTION_WORDS))
            .select("concept", pl.col("word").str.strip_suffix("s").rank("dense"))
        )
        concept, word = (words[name].to_numpy() for name in words.columns)
        return indicator(concept, word, (self.size, word.max(initial=0) + 1))

    @cached_property
    def _id_type(self) -> pl.Enum:
        return pl.Enum(self.ids)
