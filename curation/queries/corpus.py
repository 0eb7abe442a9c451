"""The documents, mentions and triples of the run on show."""

from collections.abc import Iterator
from contextlib import contextmanager

from curation.models import Project
from curation.queries import runs
from kbcore.discovery.corpus import MinedCorpus
from kbcore.errors import InputError


@contextmanager
def mined(project: Project) -> Iterator[MinedCorpus | None]:
    """None before the first run, and once a withdrawn source has taken the index with it."""
    try:
        corpus = MinedCorpus(runs.facts(project))
    except InputError:
        yield None
        return
    with corpus:
        yield corpus
