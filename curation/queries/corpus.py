"""The documents, mentions and triples of the run on show."""

from collections.abc import Iterator
from contextlib import contextmanager

from curation.models import Project
from curation.queries import runs
from kbcore.discovery.corpus import MinedCorpus, is_indexed


@contextmanager
def mined(project: Project) -> Iterator[MinedCorpus | None]:
    """None before the first run, and once a withdrawn source has taken the index with it."""
    facts = runs.facts(project)
    if not is_indexed(facts):
        yield None
        return
    with MinedCorpus(facts) as corpus:
        yield corpus
