"""All that a run finds besides new edges."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from kbcore.arrays import Flags
from kbcore.completion.completer import Completer
from kbcore.completion.memo import Memo
from kbcore.completion.parts import Parts
from kbcore.completion.shortlist import passage_odds
from kbcore.completion.target import Aim, Target
from kbcore.discovery.concepts import find_concepts
from kbcore.discovery.edges import EdgeFindings, examine_edges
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


def discover(
    completer: Completer, relations: Sequence[Parts], verdicts: Mapping[Edge, bool]
) -> Discovery:
    settings = completer.settings
    name = f"{settings.kinds} for {[r.aim.predicate for r in relations]}, at most {settings.top}"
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
    settings, text, aims = completer.settings, completer.text, [r.aim for r in relations]
    wanted = text.structure.editable & text.structure.live & completer.in_focus
    read = partial(_from_wording, aims, wanted, settings)
    ((phrases, findings),) = completer.runner.map(read, [text.facts.sample(MOST_SHARDS)])
    found = Discovery(phrases=phrases, checked=[aim.predicate for aim in aims])
    for parts in relations:
        examine = partial(_examine, parts.memo, phrases, completer.in_focus, settings.top)
        best: list[Finding] = []
        for edges in parts.map(examine):
            best = _best_of_each_kind(best + edges.findings, settings.top)
            found.support.extend(edges.support)
        findings += best
    findings.sort(key=lambda finding: -finding.score)
    queues = [
        KindQueue(kind, [f for f in findings if f.kind == kind], THRESHOLDS[kind], MEANING)
        for kind in settings.kinds
    ]
    return replace(found, queues=queues)


def _from_wording(
    aims: Sequence[Aim], wanted: Flags, settings: RunSettings, facts: Facts
) -> tuple[list[RelationPhrase], list[Finding]]:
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
    return phrases, findings


def _examine(
    memo: Memo, phrases: list[RelationPhrase], in_focus: Flags, most: int, part: int, target: Target
) -> EdgeFindings:
    return examine_edges(target, passage_odds(memo, part), phrases, in_focus, most)


def _best_of_each_kind(findings: list[Finding], most: int) -> list[Finding]:
    findings.sort(key=lambda finding: -finding.score)
    return [f for kind in ON_EDGES for f in [f for f in findings if f.kind == kind][:most]]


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
