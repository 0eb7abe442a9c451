"""The base of commands that run the engine on files, with no database or server."""

import json
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from kbcore.corpus.model import Document
from kbcore.corpus.read import distinct, read_corpus
from kbcore.errors import OntograftError
from kbcore.files.durable import whole_file
from kbcore.ontology.merge import merge
from kbcore.ontology.model import Ontology
from kbcore.ontology.read import read_ontology
from kbcore.progress import Stage
from kbcore.reading import ReadReport
from kbcore.settings import Backends


class EngineCommand(BaseCommand):
    requires_system_checks = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.error = partial(_refuse, parser)  # type: ignore[method-assign]
        return parser

    def execute(self, *args: Any, **options: Any) -> str | None:
        _protect_inputs(options)
        try:
            return super().execute(*args, **options)
        except OntograftError as error:
            raise CommandError(str(error)) from error
        except BrokenPipeError:
            # The reader has had enough, as with `| head`; Python would complain again on exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return None
        except OSError as error:
            raise CommandError(f"{error.filename or 'A file'}: {error.strerror}.") from error
        except UnicodeEncodeError as error:
            raise CommandError(f"{error.object[:200]!a} isn't valid UTF-8. Change it.") from error
        except KeyboardInterrupt:
            raise CommandError("Stopped before the end.", returncode=130) from None

    def say(self, message: str) -> None:
        self.stderr.write(message, style_func=str)

    def show_progress(self, stage: Stage, done: int, total: int | None) -> None:
        self.say(f"{stage}: {done:,} of {total:,}" if total else f"{stage}: {done:,}")

    def read_ontologies(self, edited: Sequence[Path], references: Sequence[Path] = ()) -> Ontology:
        return merge(list(map(self.read_ontology, edited)), [*map(self.read_ontology, references)])

    def read_ontology(self, path: Path) -> Ontology:
        report = ReadReport()
        ontology = read_ontology(path, report=report)
        self.show_report(path, report)
        return ontology

    def read_documents(self, paths: Sequence[Path]) -> Iterator[Document]:
        def each() -> Iterator[Document]:
            for path in paths:
                report = ReadReport()
                yield from read_corpus(path, report=report)
                self.show_report(path, report)

        return distinct(each())

    def show_report(self, path: Path, report: ReadReport) -> None:
        for note in report.notes:
            self.say(f"{path.name}: {note}")
        for skip in report.skips:
            self.say(f"{path.name}, {skip.place}: skipped. {skip.reason}")
        if report.skipped > len(report.skips):
            self.say(f"{path.name}: {report.skipped:,} records were skipped in all.")


def add_files(parser: ArgumentParser, option: str, help: str, *, required: bool = True) -> None:
    parser.add_argument(
        option,
        type=Path,
        action="extend",
        nargs="+",
        default=[],
        required=required,
        metavar="FILE",
        help=help,
    )


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="FILE", help="default: standard output")


def add_workers(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--workers",
        type=positive_number,
        default=settings.BACKENDS.workers,
        metavar="N",
        help="processes that read documents; default: one per core",
    )


def backends(options: Mapping[str, Any]) -> Backends:
    return replace(settings.BACKENDS, workers=options["workers"])


def add_stop_names(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--stop-name", action="append", default=[], metavar="TEXT", help="a name never to match"
    )


def positive_number(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return int(text)


@contextmanager
def open_output(path: Path | None) -> Iterator[BinaryIO]:
    """A failed command leaves an earlier file of that name as it was."""
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
    elif path.exists() and not path.is_file():
        with path.open("wb") as stream:
            yield stream
    elif not path.parent.is_dir():
        raise CommandError(f"There is no folder {path.parent}. Make it, or change --out.")
    else:
        with whole_file(path.resolve()) as draft, draft.open("wb") as stream:
            yield stream


def write_lines(stream: BinaryIO, rows: Iterable[Mapping[str, Any]]) -> None:
    stream.writelines(f"{json.dumps(row)}\n".encode() for row in rows)


def _protect_inputs(options: dict[str, Any]) -> None:
    out = options.get("out")
    if not out or not out.is_file():
        return
    for name, value in options.items():
        for path in value if isinstance(value, list) else [value]:
            if name != "out" and isinstance(path, Path) and path.exists() and out.samefile(path):
                raise CommandError(f"{out} is one of the inputs, and would be lost. Change --out.")


def _refuse(parser: CommandParser, message: str) -> NoReturn:
    """Bad arguments end like any other bad input, where argparse would exit 2."""
    if not parser.called_from_command_line:
        raise CommandError(message)
    parser.exit(1, f"{message}. See `{parser.prog} --help`.\n")
