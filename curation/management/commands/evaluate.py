from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from curation.management.engine import EngineCommand, backends, open_output, write_lines
from curation.management.run_options import add_run_options, mined, run_settings
from kbcore.completion.quality import Evaluation


class Command(EngineCommand):
    help = "Hide some of an ontology's edges and report how many each model finds, as JSON Lines."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_run_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        from kbcore.pipeline import evaluate

        settings = run_settings(options)
        with (
            open_output(options["out"]) as out,
            mined(self, options, settings) as (facts, ontology),
        ):
            evaluation = evaluate(
                facts,
                ontology,
                settings=settings,
                backends=backends(options),
                progress=self.show_progress,
            )
            write_lines(out, _lines(evaluation))
        self._summarise(evaluation)

    def _summarise(self, evaluation: Evaluation) -> None:
        for reason in evaluation.skipped.values():
            self.say(f"Skipped: {reason}")
        for relation in evaluation.relations:
            self.say(
                f"{relation.predicate}: {relation.hidden:,} hidden, {relation.linked:,} in the text"
            )
            for model in relation.models:
                depths = "".join(f"  {d.precision:4.0%} of {d.depth}" for d in model.depths)
                self.say(
                    f"  {model.model:<13}average precision {model.average_precision:.2f}{depths}"
                )
        for concept in evaluation.concepts:
            self.say(
                f"The paper's experiment on {concept.concept}: whole-matrix F1 "
                f"{concept.whole_matrix_f1:.2f}, held-out F1 {concept.held_out_f1:.2f}"
            )


def _lines(evaluation: Evaluation) -> Iterator[dict[str, Any]]:
    for relation in evaluation.relations:
        for model in relation.models:
            yield {
                "kind": "relation",
                "predicate": relation.predicate,
                "model": model.model,
                "hidden": relation.hidden,
                "linked": relation.linked,
                "average_precision": model.average_precision,
                "depths": [depth._asdict() for depth in model.depths],
                "curve": [depth._asdict() for depth in model.curve],
            }
    for concept in evaluation.concepts:
        yield {"kind": "one-concept", **asdict(concept)}
