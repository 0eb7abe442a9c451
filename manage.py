#!/usr/bin/env python3
"""The command line, installed as `ontograft`."""

import gc
import os
import sys

# Django's own list has no descriptions, and offers `flush` and the like beside these.
USAGE = """\
usage: ontograft COMMAND [OPTIONS]      COMMAND --help lists its options

On files:
  suggest       Suggest what an ontology lacks
  export        Write the suggestions that you kept as a patch
  evaluate      Hide some edges, and report how many each model finds
  read          Show what is read from an ontology or a corpus
  annotate      Find an ontology's concepts in documents
  extract       Extract open triples from documents

The phrase model:
  embed         Train it on documents or triples
  plausibility  Score a triple
  complete      Fill in a triple's blank, or infer new triples
  similar       List the phrases most like one

For a server:
  serve         Run the web app and its worker
  recover       Print a link that sets a new password
  backup        Write the database and the projects' files to one archive
  restore       Fill an empty data folder from a backup
  check         With --deploy, say what is wrong with the set-up
  migrate       Make the database, or bring it up to date
  worker        Run background jobs, apart from the web app
  services      Run PostgreSQL, Redis, Solr and Spark on loopback
"""


def main() -> None:
    if sys.argv[1:] in ([], ["help"], ["--help"], ["-h"]):
        sys.stdout.write(USAGE)
        return
    if sys.argv[1:] in (["version"], ["--version"]):
        from importlib.metadata import version

        sys.stdout.write(f"Ontograft {version('ontograft')}\n")
        return
    # At Python's default, loading an ontology is mostly the collector looking through it again.
    gc.set_threshold(200_000, 20, 20)
    os.environ["DJANGO_SETTINGS_MODULE"] = "curation.settings"
    from django.core.management import execute_from_command_line

    execute_from_command_line(sys.argv)
    gc.freeze()  # or Python looks through everything once more on its way out


if __name__ == "__main__":
    main()
