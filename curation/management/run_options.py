"""The options that `suggest` and `evaluate` share, and the mining that both begin with."""

import fcntl
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from math import isfinite
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from django.core.management.base import CommandError

from curation.management.engine import (
    EngineCommand,
    add_files,
    add_output,
    add_stop_names,
    add_workers,
    backends,
    positive_number,
)
from kbcore.ontology.model import Ontology
from kbcore.settings import AlsSettings, RelationDefinition, RunSettings

if TYPE_CHECKING:
    from kbcore.extraction.facts import Facts


def add_run_options(parser: ArgumentParser) -> None:
    add_files(parser, "--ontology", "the ontology to expand")
    add_files(parser, "--reference", "an ontology that gets no suggestions", required=False)
    add_files(parser, "--corpus", "documents")
    add_output(parser)
    add = parser.add_argument
    add(
        "--relation",
        action="append",
        default=[],
        metavar="ID",
        help="default: all with enough edges",
    )
    add(
        "--define",
        nargs=3,
        metavar=("ID", "SUBJECT_ROOT", "OBJECT_ROOT"),
        help="a relation with few or no edges, by the concepts above its two kinds",
    )
    add(
        "--phrase",
        action="extend",
        nargs="+",
        default=[],
        metavar="TEXT",
        help="states the defined relation",
    )
    add(
        "--focus",
        action="append",
        default=[],
        metavar="ID",
        help="only this concept and those below",
    )
    add_stop_names(parser)
    add_workers(parser)
    add("--cache", type=Path, metavar="DIR", help="keeps facts and scores for the next run")

    add = parser.add_argument_group("model settings").add_argument
    als = AlsSettings()
    add(
        "--phrase-pairs", type=count, metavar="N", help="keep verb phrases with more distinct pairs"
    )
    add("--phrase-uses", type=count, metavar="N", help="keep verb phrases with more uses")
    add("--factors", type=positive_number, default=als.factors, metavar="K")
    add("--iterations", type=positive_number, default=als.iterations, metavar="N")
    add("--regularization", type=positive_amount, default=als.regularization, metavar="X")
    add("--alpha", type=positive_amount, default=als.alpha, metavar="X")
    add("--seed", type=count, default=0, metavar="N")


def run_settings(options: dict[str, Any]) -> RunSettings:
    if options["phrase"] and not options["define"]:
        raise CommandError("--phrase gives examples for a relation: name that with --define.")
    definitions = []
    if options["define"]:
        relation, subject_root, object_root = options["define"]
        definitions = [
            RelationDefinition(relation, subject_root, object_root, (*options["phrase"],))
        ]
    return RunSettings(
        relations=tuple(options["relation"]),
        definitions=tuple(definitions),
        focus=tuple(options["focus"]),
        stop_names=tuple(options["stop_name"]),
        phrase_pairs=options["phrase_pairs"],
        phrase_uses=options["phrase_uses"],
        als=AlsSettings(
            *(options[name] for name in ("factors", "iterations", "regularization", "alpha"))
        ),
        seed=options["seed"],
    )


@contextmanager
def mined(
    command: EngineCommand, options: dict[str, Any], settings: RunSettings
) -> Iterator[tuple["Facts", Ontology]]:
    from kbcore.pipeline import mine

    ontology = command.read_ontologies(options["ontology"], options["reference"])
    with ExitStack() as cleanup:
        folder = options["cache"] or cleanup.enter_context(TemporaryDirectory(prefix="ontograft-"))
        cleanup.enter_context(_alone_in(Path(folder), command))
        facts = mine(
            ontology,
            command.read_documents(options["corpus"]),
            folder=Path(folder),
            settings=settings,
            backends=backends(options),
            progress=command.show_progress,
        )
        command.say(", ".join(f"{n:,} {what}" for what, n in facts.counts().items() if n))
        yield facts, ontology


@contextmanager
def _alone_in(cache: Path, command: EngineCommand) -> Iterator[None]:
    """Each command clears away what others have worked out from other settings."""
    str(cache).encode()  # refuses a path that Polars couldn't write to
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / ".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            command.say(f"Waiting for another command that is using {cache}.")
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def count(text: str) -> int:
    return 0 if text == "0" else positive_number(text)


def positive_amount(text: str) -> float:
    if not (isfinite(amount := float(text)) and amount > 0):
        raise ArgumentTypeError(f"{text!r} is not a number above zero")
    return amount


def fraction(text: str) -> float:
    if not 0 <= (amount := float(text)) <= 1:
        raise ArgumentTypeError(f"{text!r} is not between 0 and 1")
    return amount
