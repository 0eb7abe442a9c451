"""The default model: Riedel's neighbourhood, latent and entity models, stacked with structure."""

from collections.abc import Callable, Collection
from enum import StrEnum
from functools import partial

import numpy as np
from scipy.special import expit

from kbcore.arrays import Flags, Floats, Ints
from kbcore.completion.factors import Cells, fit_column, fit_rows
from kbcore.completion.learning import FOLDS, Examples, Learner, Line, Signals, correction, linear
from kbcore.completion.matrix import whole_phrases
from kbcore.completion.parts import Parts
from kbcore.completion.prior import CEILING, expected_odds, match_signals, passage_matches
from kbcore.completion.scores import Scores
from kbcore.completion.sparse import group_max
from kbcore.completion.structure_signals import own_edge_signals, pair_signals, subject_signals
from kbcore.completion.target import Aim, Target
from kbcore.completion.text_signals import count_signals
from kbcore.settings import RunSettings

# If editors have worked on a subject and left a pair out, that is evidence against it. These
# odds are right where they have listed about three in four of its true edges.
LEFT_OUT_ODDS = 0.35
NEVER = -20.0


class Signal(StrEnum):
    """What an ablation can leave out."""

    NEIGHBOURHOOD = "neighbourhood model"
    PASSAGES = "passage model"
    FACTORS = "ALS factors"
    PHRASES = "example phrases"
    COUNTS = "counts and prominence"
    STRUCTURE = "ontology structure"
    OWN_EDGES = "the subject's own edges"
    ENTITY = "entity model"


class UniversalModel:
    """Fitted to the first target that it ever scores, which is to be the sample."""

    def __init__(
        self, parts: Parts, settings: RunSettings, without: Collection[Signal] = ()
    ) -> None:
        self._settings, self._used = settings, set(Signal).difference(without)
        self._learner = Learner(settings.seed, parts.settled.memo.of(f"lessons {sorted(without)}"))
        self._subject_weight = parts.sampling_weights()
        if parts.can_learn and Signal.FACTORS in self._used:
            self._columns = _column_factors(parts, settings)

    def __call__(self, target: Target) -> Scores:
        candidates, used = target.candidates, self._used
        matches = target.of_passages("matches", passage_matches)
        signals: Signals = {}
        if Signal.PHRASES in used:
            signals |= match_signals(target, matches)
        if Signal.COUNTS in used:
            signals |= count_signals(candidates, target.text.survey.spread)
        if Signal.STRUCTURE in used:
            signals |= target.of_pairs("structure", _structure_signals)
        expected = expected_odds(signals)
        if not target.can_learn:
            return Scores(CEILING * expit(expected), CEILING * expit(expected), 4 * matches)

        examples = target.examples.sampled(self._settings.seed)
        passages = target.of_passages("odds", self._passage_odds)
        if Signal.PASSAGES in used:
            signals |= _pooled(passages, candidates.pair)
        if Signal.NEIGHBOURHOOD in used:
            signals["wording"] = self._learner.out_of_fold(
                "neighbourhood", linear(0.05), target.wording, examples, FOLDS // 2
            )
        if Signal.FACTORS in used:
            signals["wording_factors"] = self._latent_scores(target, examples)
        odds = self._learner.stacked("pairs", signals, examples, expected)

        held_out = expit(odds)
        if Signal.ENTITY in used:
            held_out *= self._chance_of_any_edge(target, signals, odds)
        if Signal.OWN_EDGES not in used:
            return Scores(held_out, held_out, passages + matches)
        left_out = expit(self._given_other_edges(target, examples, odds) + np.log(LEFT_OUT_ODDS))
        missing = np.where(target.has_edges(candidates.subject), left_out, held_out)
        return Scores(missing, held_out, passages + matches)

    def _passage_odds(self, target: Target) -> Floats:
        """Each passage takes its pair's label, and a pair weighs the same however many it has."""
        pair, examples = target.candidates.pair, target.examples.sampled(self._settings.seed)
        weight = (examples.weight / np.bincount(pair)).astype(np.float32)
        each = Examples(examples.positive[pair], weight[pair], examples.fold[pair])
        rows = target.schema.passages
        return self._learner.out_of_fold("passages", linear(0.2), rows, each, FOLDS // 2)

    def _latent_scores(self, target: Target, examples: Examples) -> Floats:
        """The relation's own column is fitted out of fold, so that no row has seen its cell."""
        als = self._settings.als

        def fit(rows: Floats, positive: Flags, weight: Floats) -> Line:
            return Line(0.0, fit_column(rows, positive, als))

        rows = fit_rows(whole_phrases(target.wording, target.vocabulary), self._columns, als)
        return self._learner.out_of_fold("latent", fit, rows, examples)

    def _chance_of_any_edge(self, target: Target, signals: Signals, odds: Floats) -> Floats:
        """The entity model: whether editors give such a subject this relation at all."""
        subjects, which = np.unique(target.candidates.subject, return_inverse=True)
        described = without_own_edges(target, subject_signals, subjects) | _pooled(odds, which)
        described["pairs"] = np.log(np.bincount(which))
        for name, values in signals.items():
            if name.startswith("subject_"):
                described[name] = group_max(which, values, len(subjects), NEVER)
        examples = Examples(
            target.has_edges(subjects),
            self._subject_weight[subjects],
            target.concept_fold[subjects],
        ).sampled(self._settings.seed)
        return expit(self._learner.stacked("subjects", described, examples))[which]

    def _given_other_edges(self, target: Target, examples: Examples, odds: Floats) -> Floats:
        candidates, learner = target.candidates, self._learner
        own = own_edge_signals(
            target.structure, target.predicate, candidates.subject, candidates.object
        )
        # A subject's only edge has no others beside it, and would give itself away.
        weight = examples.weight * (own["other_edges"] > 0)
        if not learner.once("several edges", bool, lambda: bool(weight[examples.positive].any())):
            return odds
        rows = np.column_stack([odds, learner.standardised("own edges", own | {"odds": odds})])
        others = Examples(examples.positive, weight, examples.fold)
        return learner.out_of_fold("own edges", correction, rows, others)


def without_own_edges(
    aim: Aim, describe: Callable[..., Signals], subjects: Ints, *objects: Ints
) -> Signals:
    """Signals with each fold's edges hidden. Leaving out one edge at a time would leak it."""
    signals: Signals = {}
    for fold in np.unique(aim.concept_fold[subjects]):
        hidden = aim.concept_fold == fold
        rows = hidden[subjects]
        structure = aim.structure.without_edges(aim.predicate, hidden)
        ends = (concepts[rows] for concepts in (subjects, *objects))
        for name, values in describe(structure, aim.predicate, *ends).items():
            signals.setdefault(name, np.zeros(len(rows), dtype=np.float32))[rows] = values
    return signals


def _structure_signals(target: Target) -> Signals:
    candidates = target.candidates
    return without_own_edges(target, pair_signals, candidates.subject, candidates.object)


def _column_factors(parts: Parts, settings: RunSettings) -> Floats:
    def factorise() -> Floats:
        width = whole_phrases(parts.sample.wording, parts.vocabulary).shape[1]
        cells = Cells(settled.memo.path("cells"), width)
        list(parts.map_settled(partial(_write_cells, cells, np.cumsum([0, *settled.census.pairs]))))
        return cells.column_factors(parts.runner, settings.als, settings.seed)

    settled = parts.settled
    return settled.memo.remember("column factors", np.ndarray, factorise)


def _write_cells(cells: Cells, first_rows: Ints, part: int, target: Target) -> None:
    rows, columns = whole_phrases(target.wording, target.vocabulary).nonzero()
    cells.write(part, first_rows[part] + rows, columns)


def _pooled(odds: Floats, pair: Ints) -> Signals:
    passages = np.bincount(pair)
    return {
        "wording_best": group_max(pair, odds, len(passages), NEVER),
        "wording_mean": np.bincount(pair, odds) / passages,
        "wording_total": np.log(np.bincount(pair, expit(odds))),
    }
