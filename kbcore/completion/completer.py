"""Completing one ontology's relations from one corpus, by the model that the settings name."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, partial
from importlib.metadata import version
from pathlib import Path

import msgspec
import numpy as np

from kbcore.arrays import Flags
from kbcore.cluster.regroup import count_parts
from kbcore.cluster.runner import Runner
from kbcore.completion.gate import Gate, Verdicts
from kbcore.completion.groth import GrothModel
from kbcore.completion.inferred import Inferred, explain_inferred, infer_edges
from kbcore.completion.memo import Memo
from kbcore.completion.parts import Parts
from kbcore.completion.phrase_matrix import PhraseRows
from kbcore.completion.predicted_phrases import predict_phrases
from kbcore.completion.results import PredictedPhrase, Queue, Suggestion
from kbcore.completion.review import Reviewed, learn_from_review
from kbcore.completion.scores import Scorer, score_cooccurrence
from kbcore.completion.shortlist import Shortlist, draw_up
from kbcore.completion.stretch import gather
from kbcore.completion.structure import Structure
from kbcore.completion.target import Aim, aim_at
from kbcore.completion.text import MinedText, Survey, joined, survey
from kbcore.completion.threshold import best_threshold
from kbcore.completion.universal import UniversalModel
from kbcore.errors import InputError
from kbcore.extraction.facts import Facts
from kbcore.files.seal import seal
from kbcore.ontology.model import Edge, Ontology
from kbcore.settings import Model, RunSettings

MOST_INFERRED = 2000
MEANINGS = {
    Model.UNIVERSAL: (
        "A score estimates the chance that the ontology's editors would list this edge. "
        "They haven't listed every true edge, so more are right than the scores say."
    ),
    Model.GROTH: "A score is the pair's cell in the completed matrix. It isn't a probability.",
    Model.COOCCURRENCE: "A score grows with the documents that have both in a sentence.",
}
FROM_PHRASES = (
    "A score says how well the passages match the example phrases. "
    "It isn't a probability until enough suggestions have been decided."
)
CALIBRATED = "A score estimates the chance that a curator accepts this, from {:,} decisions."


class Completer:
    def __init__(
        self,
        facts: Facts,
        ontology: Ontology,
        settings: RunSettings,
        runner: Runner,
        scratch: Path | None = None,  # for work that isn't to be remembered
    ) -> None:
        self.settings, self.runner = settings, runner
        self.structure = structure = Structure(ontology)
        settled = facts if scratch else facts.settled
        inputs = _inputs(ontology, settings, runner)
        self.memo = self.lasting = Memo(scratch) if scratch else Memo.opened(facts.derived, inputs)
        if settled != facts:
            self.lasting = Memo.opened(settled.derived, inputs)  # outlasts a few added documents
        surveyed = self.lasting.remember(
            "survey", Survey, partial(survey, settled, structure, runner)
        )
        self.text = self.settled_text = MinedText(settled, structure, surveyed)
        if settled != facts:
            recent = partial(survey, facts.after(settled), structure, runner)
            surveyed = joined(surveyed, self.memo.remember("recent survey", Survey, recent))
            self.text = MinedText(facts, structure, surveyed)
        if not surveyed.spread.any():
            raise InputError(
                "The documents mention none of the ontology's concepts. Check that they are "
                "about its subject, in English, and that its concepts have names."
            )

    def parts(self, predicate: str) -> Parts:
        definition = next((d for d in self.settings.definitions if d.id == predicate), None)
        aim = aim_at(self.text, predicate, definition, self.settings.seed)
        # Only the default model can score documents that it wasn't fitted to.
        can_grow = self.text is not self.settled_text and self.settings.model == Model.UNIVERSAL
        parts = self._grown_parts(aim) if can_grow else None
        if not parts or parts.has_outgrown_settled:
            memo = self.memo.of(predicate)
            whole = gather(aim, count_parts(self.text.facts), self.runner, memo)
            parts = Parts(aim, memo, whole, None, self.runner, self.settings.seed)
        parts.require_evidence(is_defined=bool(definition))
        return parts

    def gate(self, aim: Aim, verdicts: Mapping[Edge, bool]) -> Gate:
        return Gate(aim, Verdicts(self.structure, verdicts), self.in_focus)

    def shortlist(self, parts: Parts, model: Model) -> Shortlist:
        # Longer than a short queue, so that there is something for decisions to move up.
        most = max(self.settings.top, RunSettings.top)
        return parts.memo.remember(
            f"{most} best by {model}",
            Shortlist,
            lambda: draw_up(
                parts, model, self._scorer(parts, model), self.gate(parts.aim, {}), most
            ),
        )

    def queue(self, parts: Parts, shortlist: Shortlist, verdicts: Mapping[Edge, bool]) -> Queue:
        gate, most = self.gate(parts.aim, verdicts), self.settings.top
        review = learn_from_review(gate, shortlist)
        suggestions = [
            replace(shortlist.suggestions[row], score=round(float(review.scores[row]), 5))
            for row in gate.best_first(shortlist.subject, shortlist.object, review.scores, most)
        ]
        if self.settings.model == Model.UNIVERSAL and self.settings.infer:
            suggestions += self._inferred(parts, gate, review)

        def rescaled(threshold: float) -> float:
            return round(float(review.rescale(np.array(threshold))), 3)

        return Queue(
            predicate=parts.aim.predicate,
            suggestions=sorted(suggestions, key=lambda suggestion: -suggestion.score),
            threshold=rescaled(best_threshold(shortlist.curve)),
            curve=[
                point._replace(threshold=rescaled(point.threshold)) for point in shortlist.curve
            ],
            examples=parts.settled.census.examples,
            score_meaning=self._meaning(parts, review),
        )

    def phrases(self) -> list[PredictedPhrase]:
        return self.memo.remember(
            "predicted phrases",
            list[PredictedPhrase],
            lambda: predict_phrases(self.phrase_rows, self.runner, self.in_focus, self.settings),
        )

    def seal_memos(self) -> None:
        """Only then does a later run trust them."""
        for memo in {self.memo, self.lasting}:
            seal(memo.folder)

    @cached_property
    def phrase_rows(self) -> PhraseRows:
        return PhraseRows(self.text, self.settings, self.runner, self.memo)

    @cached_property
    def in_focus(self) -> Flags:
        structure, focus = self.structure, self.settings.focus
        return structure.under(structure.number[c] for c in focus) if focus else structure.live

    def _grown_parts(self, aim: Aim) -> Parts:
        memo, count = self.memo.of(aim.predicate), count_parts(self.settled_text.facts)
        added = self.text.within(self.text.facts.after(self.settled_text.facts))
        lasting = self.lasting.of(aim.predicate)
        settled = gather(replace(aim, text=self.settled_text), count, self.runner, lasting)
        recent = gather(replace(aim, text=added), count, self.runner, memo.of("recent"))
        return Parts(aim, memo, settled, recent, self.runner, self.settings.seed)

    def _scorer(self, parts: Parts, model: Model) -> Scorer:
        if model == Model.UNIVERSAL:
            return UniversalModel(parts, self.settings)
        return self._groth if model == Model.GROTH else score_cooccurrence

    @cached_property
    def _groth(self) -> GrothModel:
        return GrothModel(self.phrase_rows, self.in_focus, self.settings, self.runner, self.memo)

    def _inferred(self, parts: Parts, gate: Gate, review: Reviewed) -> list[Suggestion]:
        aim, ids = parts.aim, self.structure.ids
        subjects, objects, scores = parts.memo.remember(
            "inferred", Inferred, partial(infer_edges, parts)
        )
        scores = review.rescale(scores)
        rows = gate.best_first(subjects, objects, scores, min(self.settings.top, MOST_INFERRED))
        found = (subjects[rows], objects[rows], scores[rows].tolist())
        reasons = explain_inferred(aim, subjects[rows], objects[rows])
        return [
            Suggestion(ids[s], aim.predicate, ids[o], round(score, 5), reason, 0, ())
            for s, o, score, reason in zip(*found, reasons, strict=True)
        ]

    def _meaning(self, parts: Parts, review: Reviewed) -> str:
        if review.calibrated:
            return CALIBRATED.format(review.decisions)
        if self.settings.model == Model.UNIVERSAL and not parts.can_learn:
            return FROM_PHRASES
        return MEANINGS[self.settings.model]


def _inputs(ontology: Ontology, settings: RunSettings, runner: Runner) -> str:
    """Tells all that a memo depends on, besides the corpus."""
    settings = replace(settings, relations=(), top=0, kinds=(), index_corpus=False)
    # Polars' hashes and NumPy's random numbers may change between versions.
    makers = [*map(version, ("ontograft", "polars", "numpy")), bool(runner.spark)]
    inputs = (makers, settings, ontology.concepts, ontology.relations, ontology.edges)
    return hashlib.sha256(msgspec.json.encode(inputs)).hexdigest()[:32]
