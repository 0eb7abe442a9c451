from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings

from curation.management.engine import (
    EngineCommand,
    add_files,
    add_output,
    add_workers,
    backends,
    open_output,
)


class Command(EngineCommand):
    help = "Extract open triples from documents, as JSON Lines."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_files(parser, "--corpus", "documents")
        add_files(parser, "--ontology", "resolves arguments to its concepts", required=False)
        add_workers(parser)
        add_output(parser)

    def handle(
        self,
        *args: Any,
        corpus: list[Path],
        ontology: list[Path],
        out: Path | None,
        **options: Any,
    ) -> None:
        from kbcore.annotation.annotator import Annotator
        from kbcore.cluster.runner import Runner
        from kbcore.extraction.lines import triple_lines
        from kbcore.extraction.shards import split

        annotator = None
        if ontology:
            annotator = Annotator(
                self.read_ontologies(ontology), solr_url=settings.BACKENDS.solr_url
            )
        shards = split(self.read_documents(corpus))
        found = failed = 0
        with open_output(out) as stream:
            for lines in Runner(backends(options)).map_text(
                partial(triple_lines, annotator), shards
            ):
                stream.write(lines.encoded)
                found += lines.rows
                failed += lines.failed_sentences
                self.say(f"Triples: {found:,}")
        if failed:
            self.say(f"{failed:,} sentences couldn't be read in full.")
