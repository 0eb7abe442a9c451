"""One relation to complete, and some of its candidate pairs with what the ontology says of each."""

from collections.abc import Callable
from dataclasses import dataclass, fields

import numpy as np
from scipy.sparse import csr_array

from kbcore.arrays import Flags, Floats, Ints
from kbcore.caching import own_property
from kbcore.completion.candidates import Candidates
from kbcore.completion.kinds import Kinds, kinds_under, learn_kinds
from kbcore.completion.learning import FOLDS, Examples, Signals
from kbcore.completion.matrix import Schema, Vocabulary, build_schema
from kbcore.completion.seeds import shipped_phrases
from kbcore.completion.sparse import row_sizes
from kbcore.completion.structure import Structure
from kbcore.completion.text import MinedText
from kbcore.errors import InputError
from kbcore.ontology.relations import MIN_EDGES
from kbcore.settings import RelationDefinition


@dataclass(frozen=True)
class Aim:
    text: MinedText
    predicate: str
    kinds: Kinds
    phrases: tuple[str, ...]
    concept_fold: Ints

    @property
    def structure(self) -> Structure:
        return self.text.structure

    @property
    def label(self) -> str:
        return self.structure.ontology.relations[self.predicate].label

    @property
    def shipped_phrases(self) -> tuple[str, ...]:
        """Those that the admin's own phrases leave unsaid."""
        return tuple(
            p for p in shipped_phrases(self.predicate, self.label) if p not in self.phrases
        )

    def has_edges(self, subjects: Ints) -> Flags:
        return row_sizes(self.structure.edges(self.predicate))[subjects] > 0

    def label_pairs(self, subjects: Ints, objects: Ints) -> Examples:
        """Unlisted isn't false: a pair counts against only if editors worked on its subject."""
        listed = self.structure.lists(self.predicate, subjects, objects)
        implied = self.structure.entails(self.predicate, subjects, objects)
        known = listed | (self.has_edges(subjects) & ~implied)
        return Examples(listed, known.astype(np.float32), self.concept_fold[subjects])

    def at(self, candidates: Candidates, vocabulary: Vocabulary, can_learn: bool) -> "Target":
        aim = (getattr(self, field.name) for field in fields(Aim))
        return Target(*aim, candidates, vocabulary, can_learn)  # type: ignore[call-arg]


@dataclass(frozen=True)
class Target(Aim):
    """All the candidates of some subjects."""

    candidates: Candidates
    vocabulary: Vocabulary
    can_learn: bool  # whether the corpus links enough known edges

    @own_property
    def schema(self) -> Schema:
        return build_schema(self.candidates, self.vocabulary, self.structure, self.predicate)

    @own_property
    def wording(self) -> csr_array:
        """The schema's row for each pair."""
        return self.schema.pairs

    def of_passages(self, name: str, work: Callable[["Target"], Floats]) -> Floats:
        """`work` gives each passage a value that no other passage bears on."""
        return work(self)

    def of_pairs(self, name: str, work: Callable[["Target"], Signals]) -> Signals:
        """`work` gives each pair values that no passage bears on."""
        return work(self)

    @own_property
    def examples(self) -> Examples:
        return self.label_pairs(self.candidates.subject, self.candidates.object)


def aim_at(
    text: MinedText, predicate: str, definition: RelationDefinition | None, seed: int
) -> Aim:
    structure = text.structure
    label = structure.ontology.relations[predicate].label
    phrases = (definition and definition.phrases) or shipped_phrases(predicate, label)
    if definition:
        kinds = kinds_under(structure, definition.subject_root, definition.object_root)
    elif (edges := structure.edges(predicate).nnz) < MIN_EDGES:
        raise InputError(
            f"“{label}” has too few edges to learn from: {edges}, where {MIN_EDGES} are needed. "
            "Add edges, or define it by its two kinds of concept and a few example phrases."
        )
    else:
        kinds = learn_kinds(structure, predicate)
    folds = np.random.default_rng(seed).permutation(structure.size) % FOLDS
    return Aim(text, predicate, kinds, phrases, folds)
