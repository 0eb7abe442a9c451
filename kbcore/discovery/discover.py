"""All that a run finds besides new edges."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import NamedTuple

from kbcore.arrays import Flags
from kbcore.completion.best import most_of_a_part
from kbcore.completion.completer import Completer
from kbcore.completion.memo import Memo
from kbcore.completion.parts import Parts
from kbcore.completion.shortlist import passage_odds
from kbcore.completion.target import Aim, Target
from kbcore.discovery.concepts import find_concepts
from kbcore.discovery.edges import EdgeFindings, examine_edges, quote_sources
from kbcore.discovery.names import NounPhrases
from kbcore.discovery.phrases import Worded, find_phrases, relation_synonyms
from kbcore.discovery.redundancy import redundant_edge
from kbcore.discovery.relations import find_relations
from kbcore.discovery.results import Discovery, Finding, Kind, KindQueue, RelationPhrase
from kbcore.discovery.synonyms import find_synonyms
from kbcore.extraction.facts import Facts
from kbcore.ontology.graph import Graph
from kbcore.ontology.model import Edge, Ontology
from kbcore.settings import RunSettings

MOST_OF_A_KIND = 2000
# Names and phrases are compared all at once, so in a larger corpus they come from a sample.
MOST_SHARDS = 64
ON_EDGES = (Kind.SOURCE, Kind.REMOVAL, Kind.REPLACEMENT)
THRESHOLDS = {
    Kind.SYNONYM: 0.5,
    Kind.CONCEPT: 0.35,
    Kind.RELATION_SYNONYM: 0.4,
    Kind.RELATION: 0.4,
    Kind.REMOVAL: 0.5,
    Kind.REPLACEMENT: 0.5,
    Kind.SOURCE: 0.5,
}
MEANING = "A score grows with how plainly and how often the text says it. It isn't a probability."


class _FromWording(NamedTuple):
    phrases: list[RelationPhrase]
    findings: list[Finding]


def discover(
    completer: Completer, relations: Sequence[Parts], verdicts: Mapping[Edge, bool]
) -> Discovery:
    name = _wanted(completer.settings, [parts.aim for parts in relations])
    found = completer.memo.remember(name, Discovery, lambda: _from_text(completer, relations))
    for queue in found.queues:
        if queue.kind in ON_EDGES:
            # Curators have read the passages of an edge that came from an accepted suggestion.
            queue.suggestions[:] = [f for f in queue.suggestions if not verdicts.get(_edge(f))]
        if queue.kind == Kind.REMOVAL:
            denied = set(map(_edge, queue.suggestions))
            queue.suggestions.extend(
                finding
                for finding in _redundant(completer, verdicts)
                if _edge(finding) not in denied
            )
            queue.suggestions.sort(key=lambda finding: -finding.score)
    return found


def _from_text(completer: Completer, relations: Sequence[Parts]) -> Discovery:
    settings, aims = completer.settings, [parts.aim for parts in relations]
    phrases, findings = _from_wording(completer, aims)
    found = Discovery(phrases=phrases, checked=[aim.predicate for aim in aims])
    for parts in relations:
        of_a_part = most_of_a_part(settings.top, parts.count)
        examine = partial(_examine, parts.memo, phrases, completer.in_focus, of_a_part)
        doubts, sourced, support = reduce(partial(_merged, settings.top), parts.map(examine))
        findings += doubts + quote_sources(parts.aim, sourced, completer.runner)
        found.support.extend(support)
    findings.sort(key=lambda finding: -finding.score)
    queues = [
        KindQueue(kind, [f for f in findings if f.kind == kind], THRESHOLDS[kind], MEANING)
        for kind in settings.kinds
    ]
    return replace(found, queues=queues)


def _from_wording(completer: Completer, aims: Sequence[Aim]) -> _FromWording:
    """A sample is drawn from the settled documents, and so lasts as long as they do."""
    is_sampled = len(completer.settled_text.facts.shards) > MOST_SHARDS
    text, memo = (
        (completer.settled_text, completer.lasting)
        if is_sampled
        else (completer.text, completer.memo)
    )
    wanted = text.structure.editable & text.structure.live & completer.in_focus
    read = partial(_read_wording, [replace(a, text=text) for a in aims], wanted, completer.settings)
    sample = text.facts.sample(MOST_SHARDS) if is_sampled else text.facts
    name = f"wording of {len(sample.shards)} shards: {_wanted(completer.settings, aims)}"
    return memo.remember(name, _FromWording, partial(completer.runner.call, read, sample))


def _wanted(settings: RunSettings, aims: Sequence[Aim]) -> str:
    return f"{settings.kinds} for {[aim.predicate for aim in aims]}, at most {settings.top}"


def _read_wording(
    aims: Sequence[Aim], wanted: Flags, settings: RunSettings, facts: Facts
) -> _FromWording:
    text, kinds = aims[0].text.within(facts), settings.kinds
    worded = Worded(text)
    phrases = find_phrases(worded, aims)
    findings = relation_synonyms(phrases, worded, [aim.predicate for aim in aims])
    if Kind.RELATION in kinds:
        findings += find_relations(worded, phrases, wanted)
    if Kind.SYNONYM in kinds or Kind.CONCEPT in kinds:
        noun_phrases, most = NounPhrases(text), min(settings.top, MOST_OF_A_KIND)
        synonyms = find_synonyms(noun_phrases, wanted, most)
        likely = [s.object for s in synonyms if s.score >= THRESHOLDS[Kind.SYNONYM]]
        findings += synonyms + find_concepts(noun_phrases, wanted, likely, most)
    return _FromWording(phrases, findings)


def _examine(
    memo: Memo, phrases: list[RelationPhrase], in_focus: Flags, most: int, part: int, target: Target
) -> EdgeFindings:
    return examine_edges(part, target, passage_odds(memo, part), phrases, in_focus, most)


def _merged(most: int, one: EdgeFindings, other: EdgeFindings) -> EdgeFindings:
    doubts = sorted(one.doubts + other.doubts, key=lambda finding: -finding.score)
    one.support.extend(other.support)
    return EdgeFindings(doubts[:most], one.sourced.merged(other.sourced, most), one.support)


def _edge(finding: Finding) -> Edge:
    return Edge(finding.subject, finding.predicate, finding.object)


def _redundant(completer: Completer, verdicts: Mapping[Edge, bool]) -> Iterator[Finding]:
    structure = completer.structure
    ontology: Ontology = structure.ontology
    concepts, relations = ontology.concepts, ontology.relations
    accepted = [
        edge
        for edge, verdict in verdicts.items()
        if verdict
        and {edge.subject, edge.object} <= concepts.keys()
        and edge.predicate in relations
    ]
    if not accepted:
        return
    graph, standing = Graph(ontology.edges, relations), set(ontology.edges)
    for edge in accepted:
        labels = {end: concepts[end].label for end in (edge.subject, edge.object)}
        labels[edge.predicate] = relations[edge.predicate].label
        for old in graph.made_redundant(edge):
            ends = [structure.number[old.subject], structure.number[old.object]]
            if old in standing and structure.editable[ends[0]] and completer.in_focus[ends].any():
                standing.remove(old)
                yield redundant_edge(old, edge, labels)
