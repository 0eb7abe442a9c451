"""What the text says of the edges that the ontology has: sources for them, and denials."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from kbcore.arrays import Flags, Floats
from kbcore.cluster.runner import Runner
from kbcore.completion.best import Best
from kbcore.completion.evidence import choose_passages, quote_passages
from kbcore.completion.phrase_matches import match_phrases
from kbcore.completion.reasons import counted
from kbcore.completion.results import Evidence
from kbcore.completion.sparse import row_sizes
from kbcore.completion.target import Aim, Target
from kbcore.discovery.phrase_words import in_present_tense
from kbcore.discovery.results import EdgeSupport, Finding, Kind, RelationPhrase
from kbcore.extraction.facts import Link
from kbcore.ontology.model import Edge

# The chance that a passage states a known edge: by its link alone, and with the right words.
BY_LINK = {
    Link.SENTENCE: 0.3,
    Link.NEIGHBOURS: 0.1,
    Link.TOPIC: 0.3,
    Link.LIST: 0.45,
}
# A document that only uses the name "Rett syndrome" doesn't say that it is a syndrome.
STATES = pl.col("link") != Link.NAME
IN_SO_MANY_WORDS = 0.85
HEDGED = 0.7
DENIAL = re.compile(
    r"(?i)(?:\b(?:no|not|never|cannot|neither|nor|fail\w* to)|n['’]t)\b[^.;:]{0,60}$"
)
# "Causes no problems other than cataracts" and "no relapse of hepatitis" grant what they name.
GRANTED = re.compile(
    r"(?i)\b(?:other|except|but|only|besides|apart|further|additional|relapse|recurrence)\b"
)
UNWORDED = 0.8  # for sources, when no passage has a phrase of the relation
MOST_SIBLINGS = 20  # in a longer list, sharing a parent says nothing
CLEAR = 0.3  # a denial that is less sure to be of this relation doesn't count


class EdgeFindings(NamedTuple):
    doubts: list[Finding]  # removals and replacements
    sourced: Best
    support: list[EdgeSupport]


def examine_edges(
    part: int,
    target: Target,
    odds: Floats,
    phrases: Sequence[RelationPhrase],
    in_focus: Flags,
    most: int,
) -> EdgeFindings:
    """`odds` are the model's, for each of the target's passages."""
    candidates, structure = target.candidates, target.structure
    listed = target.examples.positive
    passages = candidates.passages.with_columns(odds=odds).filter(listed[candidates.pair], STATES)
    passages = _without_false_denials(_weighed(passages, target, phrases), target)
    weights = _weigh_edges(passages)
    s, o = weights["subject"].to_numpy(), weights["object"].to_numpy()
    offered = weights.filter(structure.editable[s] & (in_focus[s] | in_focus[o]))
    denied = offered.filter("contradicted").sort(-pl.col("doubt"), "pair").head(most)
    sourced = offered.filter(~pl.col("contradicted"), pl.col("supporting") > 0)
    score = pl.col("for") * (1 - pl.col("against") / 2)
    sourced = sourced.with_columns(
        score=score * pl.when(pl.col("stating") > 0).then(1).otherwise(UNWORDED)
    )
    sourced = sourced.sort(-pl.col("score"), "pair").head(most)
    weighed, merit = replace(candidates, passages=passages), 6 * passages["chance"].to_numpy()
    denying = choose_passages(weighed, merit, denied["pair"].to_numpy())
    evidence, doubts = quote_passages(target.text.facts, denying), []
    for row in denied.to_dicts():
        removal = _removal(_edge(target, row), row, evidence[row["pair"]])
        denials = passages.filter("negated", pair=row["pair"])
        doubts.append(_as_replacement(removal, target, phrases, denials) or removal)
    support = [
        EdgeSupport(_edge(target, row), row["supporting"], row["contrary"], row["contradicted"])
        for row in weights.iter_rows(named=True)
    ]
    stating = choose_passages(weighed, merit, sourced["pair"].to_numpy())
    return EdgeFindings(doubts, Best.of_part(part, sourced, stating), support)


def quote_sources(aim: Aim, sourced: Best, runner: Runner) -> list[Finding]:
    evidence = quote_passages(aim.text.facts, sourced.passages, runner)
    return [
        _source(_edge(aim, row), row, evidence[row["pair"]]) for row in sourced.pairs.to_dicts()
    ]


def _edge(aim: Aim, row: dict) -> Edge:
    ids = aim.structure.ids
    return Edge(ids[row["subject"]], aim.predicate, ids[row["object"]])


def _weighed(
    passages: pl.DataFrame, target: Target, phrases: Sequence[RelationPhrase]
) -> pl.DataFrame:
    """With the `chance` that each speaks of this relation, and without denials of other things."""
    one_kind = bool((target.kinds.subjects & target.kinds.objects).any())
    own = [p for p in phrases if p.relation == target.predicate and p.pairs]
    strengths = {(p.phrase, p.reversed): p.strength for p in own}
    turned = (pl.col("forward") == pl.col("phrase_reversed")).alias("turned")
    learned = [
        strengths.get((in_present_tense(phrase), is_turned), 0.0) if phrase else 0.0
        for phrase, is_turned in passages.select("phrase", turned).iter_rows()
    ]
    worded = np.maximum(learned, match_phrases(passages, target.phrases, one_kind=one_kind))
    standing = pl.col("odds").rank() / pl.len() if target.can_learn else pl.lit(0.5)
    plain = pl.col("link").replace_strict(BY_LINK) * (0.4 + 1.2 * standing)
    chance = pl.max_horizontal(plain, IN_SO_MANY_WORDS * pl.col("worded"))
    sure = pl.col("subject_strength") * pl.col("object_strength")
    clear = (pl.col("worded") >= CLEAR) & (sure > 0.5)
    return (
        passages.with_columns(worded=pl.Series(worded, dtype=pl.Float64))
        .with_columns(chance=chance * sure * pl.when("hedged").then(HEDGED).otherwise(1.0))
        .filter(~pl.col("negated") | clear)
    )


def _without_false_denials(passages: pl.DataFrame, target: Target) -> pl.DataFrame:
    """A negation must stand between the two: "no effect on X-induced Y" denies something else."""
    passages = passages.with_row_index("row")
    denials = passages.filter("negated").with_columns(pair="row")
    plain = []
    for row, (passage,) in quote_passages(target.text.facts, denials).items():
        ends = [mark for mark in passage.highlights if mark.role != "link"]
        after = ends[0].end if len(ends) > 1 else 0
        denial = DENIAL.search(passage.text, after, ends[-1].start) if ends else None
        if denial and not GRANTED.search(denial[0]):
            plain.append(row)
    is_denial = pl.col("row").is_in(plain)
    # A sentence that denies the edge may link the two again, through its document's title.
    is_denied = is_denial.any().over("pair", "document", "passage_start")
    return passages.filter(is_denial | ~(pl.col("negated") | is_denied)).drop("row")


def _weigh_edges(passages: pl.DataFrame) -> pl.DataFrame:
    def side(negated: bool) -> tuple[pl.Expr, pl.Expr]:
        chances = pl.col("chance").filter(pl.col("negated") == negated)
        ordered = chances.sort(descending=True)
        # Each further document adds less, as they copy each other.
        weight = 1 - ((1 - ordered).log() / (1 + pl.int_range(chances.len()))).sum().exp()
        return weight, chances.len()

    (pro, supporting), (contra, contrary) = side(False), side(True)
    return (
        passages.group_by("pair", "subject", "object", "negated", "document")
        .agg(pl.max("chance", "worded"))
        .group_by("pair", "subject", "object")
        .agg(
            pro.alias("for"),
            against=contra,
            supporting=supporting,
            contrary=contrary,
            stating=((pl.col("worded") >= CLEAR) & ~pl.col("negated")).sum(),
        )
        .with_columns(
            contradicted=pl.col("against") > pl.col("for"),
            doubt=pl.col("against") * (1 - pl.col("for") / 2),
        )
        .sort("pair")
    )


def _source(edge: Edge, row: dict, evidence: tuple[Evidence, ...]) -> Finding:
    parts = [counted(row["supporting"], "document links the two", "documents link the two")]
    if row["stating"]:
        parts.append(counted(row["stating"], "uses", "use") + " a phrase of this relation")
    if row["contrary"]:
        parts.append(counted(row["contrary"], "denies it", "deny it"))
    score = round(row["score"], 5)
    return Finding(*edge, score, "; ".join(parts) + ".", row["supporting"], evidence, Kind.SOURCE)


def _removal(edge: Edge, row: dict, evidence: tuple[Evidence, ...]) -> Finding:
    reason = counted(row["contrary"], "document denies it", "documents deny it")
    others = counted(row["supporting"], "links the two", "link the two")
    reason += f"; {others} without a denial." if row["supporting"] else ", and none supports it."
    denials_first = tuple(sorted(evidence, key=lambda passage: not passage.negated))
    score = round(row["doubt"], 5)
    return Finding(*edge, score, reason, row["contrary"], denials_first, Kind.REMOVAL)


def _as_replacement(
    removal: Finding, target: Target, phrases: Sequence[RelationPhrase], denials: pl.DataFrame
) -> Finding | None:
    """Where a document that denies the edge states it of a sibling of one end instead."""
    candidates, structure = target.candidates, target.structure
    subject, object_ = denials.select("subject", "object").row(0)
    nearby = candidates.passages.filter(
        pl.col("document").is_in(denials["document"].implode()),
        ~pl.col("negated") & STATES,
        (pl.col("subject") == subject) != (pl.col("object") == object_),
    )
    s, o = nearby["subject"].to_numpy(), nearby["object"].to_numpy()
    old, new = np.where(s == subject, object_, subject), np.where(s == subject, o, s)
    small = row_sizes(structure.children) <= MOST_SIBLINGS
    siblings = (structure.parents[old] * structure.parents[new]) @ small > 0
    addable = ~structure.entails(target.predicate, s, o) & structure.editable[s]
    addable &= ~structure.closes_cycle(target.predicate, s, o)
    stated = _weighed(nearby.filter(siblings & addable).with_columns(odds=0.0), target, phrases)
    stated = stated.filter(pl.col("worded") >= CLEAR).sort(-pl.col("chance"), "pair").head(1)
    if stated.is_empty():
        return None
    s, o = stated.select("subject", "object").row(0)
    (instead,) = quote_passages(target.text.facts, stated).values()
    other = structure.label(o if s == subject else s)
    return replace(
        removal,
        kind=Kind.REPLACEMENT,
        reason=f"{removal.reason} One that denies it says so of “{other}” instead.",
        evidence=removal.evidence + instead,
        replacement=Edge(structure.ids[s], target.predicate, structure.ids[o]),
    )
