from argparse import ArgumentParser
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from curation.management.engine import (
    EngineCommand,
    backends,
    open_output,
    positive_number,
    write_lines,
)
from curation.management.run_options import add_run_options, fraction, mined, run_settings
from kbcore.completion.results import Completion, Queue, Suggestion
from kbcore.discovery.results import Finding, Kind, KindQueue
from kbcore.ontology.model import Ontology
from kbcore.settings import Model, RunSettings

EDGE = "edge"


class Command(EngineCommand):
    help = "Suggest edges that an ontology lacks, best first, as JSON Lines."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_run_options(parser)
        add = parser.add_argument
        add("--model", choices=[model.value for model in Model], default=Model.UNIVERSAL.value)
        add("--threshold", type=fraction, metavar="X", help="default: the best held-out F1")
        add("--top", type=positive_number, default=RunSettings.top, metavar="N")
        add("--kind", action="append", choices=[EDGE, *map(str, Kind)], help=f"default: {EDGE}")
        add("--inferred", action="store_true", help="also edges that no passage links")
        add("--predicted-phrases", type=Path, metavar="FILE", help="also complete the phrases")

    def handle(self, *args: Any, **options: Any) -> None:
        from kbcore.pipeline import complete

        kinds = dict.fromkeys(options["kind"] or [EDGE])
        settings = replace(
            run_settings(options),
            model=Model(options["model"]),
            top=options["top"],
            infer=options["inferred"],
            predict_phrases=bool(options["predicted_phrases"]),
            kinds=tuple(Kind(kind) for kind in kinds if kind != EDGE),
            index_corpus=False,
        )
        with (
            open_output(options["out"]) as out,
            mined(self, options, settings) as (facts, ontology),
        ):
            completion = complete(
                facts,
                ontology,
                settings=settings,
                backends=backends(options),
                progress=self.show_progress,
            )
            best = self._best(completion, options["threshold"], EDGE in kinds)[: settings.top]
            write_lines(out, (_line(suggestion, ontology) for suggestion in best))
        if settings.predict_phrases:
            with open_output(options["predicted_phrases"]) as out:
                write_lines(out, (phrase._asdict() for phrase in completion.phrases))

    def _best(
        self, completion: Completion, threshold: float | None, edges: bool
    ) -> list[Suggestion]:
        for reason in completion.skipped.values():
            self.say(f"Skipped: {reason}")
        best: list[Suggestion] = []
        queues: dict[str, Queue | KindQueue] = {q.predicate: q for q in completion.queues if edges}
        if completion.discovery:
            queues |= {f"Kind {queue.kind}": queue for queue in completion.discovery.queues}
        for name, queue in queues.items():
            lowest = queue.threshold if threshold is None else threshold
            kept = [suggestion for suggestion in queue.suggestions if suggestion.score >= lowest]
            self.say(f"{name}: {len(kept):,} at {lowest} or more. {queue.score_meaning}")
            best += kept
        return sorted(best, key=lambda suggestion: -suggestion.score)


def _label(end: str, ontology: Ontology) -> str:
    """A new name is its own label."""
    named = ontology.concepts.get(end) or ontology.relations.get(end)
    return named.label if named else end


def _details(suggestion: Suggestion) -> dict[str, Any]:
    if isinstance(suggestion, Finding) and suggestion.relation:
        return asdict(suggestion.relation)
    if isinstance(suggestion, Finding) and suggestion.replacement:
        return {"replacement": suggestion.replacement}
    return {}


def _line(suggestion: Suggestion, ontology: Ontology) -> dict[str, Any]:
    return {
        "kind": suggestion.kind,
        "subject": suggestion.subject,
        "predicate": suggestion.predicate,
        "object": suggestion.object,
        "score": suggestion.score,
        "subject_label": _label(suggestion.subject, ontology),
        "object_label": _label(suggestion.object, ontology),
        "reason": suggestion.reason,
        "documents": suggestion.documents,
        "inferred": not suggestion.evidence,
        **_details(suggestion),
        "evidence": [
            {
                "document": passage.document,
                "text": passage.text,
                "title": passage.title,
                "url": passage.url,
                "negated": passage.negated,
                "hedged": passage.hedged,
            }
            for passage in suggestion.evidence
        ],
    }
