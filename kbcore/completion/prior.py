"""A ranking that needs no edges: example phrases, and what marks a claim in any field."""

import numpy as np

from kbcore.arrays import Flags, Floats, Ints
from kbcore.completion.learning import Signals
from kbcore.completion.phrase_matches import match_phrases
from kbcore.completion.sparse import group_max
from kbcore.completion.target import Target

# What is left of a match if it is hedged, on a mere modifier, or not the admin's own phrase.
HEDGED, MODIFIER, SHIPPED = 0.6, 0.7, 0.7
CLEAR_MATCH = 0.4
# Log-odds for a unit of each signal. Set by reasoning, since there is nothing to fit them to.
WEIGHTS = {
    "wording_match": 1.4,
    "wording_matches": 1.4,
    "wording_of_subject": 0.3,
    "wording_of_object": 0.3,
    "as_sentence": 0.3,
    "as_topic": 0.35,
    "shares": 0.7,
    "dice": 1.0,
    "gap": -0.15,
    "negated": -1.5,
    "subject_strength": 0.7,
    "object_strength": 0.7,
    "subject_descendants": -0.15,
    "object_descendants": -0.2,
    "subject_is_object": -2.0,
    "object_is_subject": -2.0,
}
BASELINE = -3.8
# Unchecked against any edge, phrases alone never give a higher score.
CEILING = 0.8


def passage_matches(target: Target) -> Floats:
    passages = target.candidates.passages
    one_kind = bool((target.kinds.subjects & target.kinds.objects).any())
    weight = np.where(passages["negated"], 0, np.where(passages["hedged"], HEDGED, 1))
    weight *= np.where(passages["subject_modifier"] | passages["object_modifier"], MODIFIER, 1)
    return weight * np.maximum(
        match_phrases(passages, target.phrases, one_kind=one_kind),
        SHIPPED * match_phrases(passages, target.shipped_phrases, one_kind=one_kind),
    )


def match_signals(target: Target, matches: Floats) -> Signals:
    """A document counts once, however often it repeats itself."""
    candidates = target.candidates
    starts = np.flatnonzero(candidates.starts_document)
    pair, of_document = candidates.pair[starts], np.maximum.reduceat(matches, starts)
    best = group_max(pair, of_document, len(candidates))
    return {
        "wording_match": best,
        "wording_of_subject": _plays_the_role(candidates.subject, best >= CLEAR_MATCH),
        "wording_of_object": _plays_the_role(candidates.object, best >= CLEAR_MATCH),
        "wording_matches": np.log1p(np.bincount(pair, of_document)),
    }


def _plays_the_role(concepts: Ints, matched: Flags) -> Floats:
    """How much oftener than usual each concept's other pairs match, as a logarithm."""
    usual = (matched.sum() + 1) / (len(matched) + 1)
    others = np.bincount(concepts)[concepts] - 1
    matches = np.bincount(concepts, matched)[concepts] - matched
    return np.log((matches + 1) / (others * usual + 1))


def expected_odds(signals: Signals) -> Floats:
    terms = [weight * signals[name] for name, weight in WEIGHTS.items() if name in signals]
    return BASELINE + np.sum(terms, axis=0)
