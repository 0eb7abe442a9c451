from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings

from curation.management.engine import (
    EngineCommand,
    add_files,
    add_output,
    add_stop_names,
    add_workers,
    backends,
    open_output,
)

# A shard takes a tenth of a second, so it takes this many to repay starting workers.
FEWEST_FOR_POOL = 40


class Command(EngineCommand):
    help = "Find an ontology's concepts in documents, as JSON Lines."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_files(parser, "--ontology", "the concepts to find")
        add_files(parser, "--corpus", "documents")
        parser.add_argument("--nested", action="store_true", help="names inside longer ones too")
        add_stop_names(parser)
        add_workers(parser)
        add_output(parser)

    def handle(
        self,
        *args: Any,
        ontology: list[Path],
        corpus: list[Path],
        nested: bool,
        stop_name: list[str],
        out: Path | None,
        **options: Any,
    ) -> None:
        from kbcore.annotation.annotator import Annotator
        from kbcore.cluster.runner import Runner
        from kbcore.extraction.lines import mention_lines
        from kbcore.extraction.shards import split

        annotator = Annotator(
            self.read_ontologies(ontology),
            stop_names=stop_name,
            solr_url=settings.BACKENDS.solr_url,
        )
        find = partial(mention_lines, annotator, nested=nested)
        shards = split(self.read_documents(corpus))
        found = 0
        with open_output(out) as stream:
            for lines in Runner(backends(options)).map_text(find, shards, FEWEST_FOR_POOL):
                stream.write(lines.encoded)
                found += lines.rows
                self.say(f"Mentions: {found:,}")
