"""Text to stored facts, beside spaCy's tagger with PhraseMatcher.

Loading models and building dictionaries is left out on both sides, except that our whole
`extract` command, on a million words, is also set against spaCy's bare rate.
"""

import json
import os
import subprocess
import sys
import time
from bisect import bisect
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import ontograft
from benchmarks.scale import write_corpus
from benchmarks.texts import Text, speed_texts
from kbcore.annotation.annotator import Annotator
from kbcore.corpus.model import Document
from kbcore.extraction.shards import split
from kbcore.extraction.store import name_shard, store_shard
from kbcore.ontology.read import read_ontology

PEER_SHARE = 5  # spaCy reads every fifth document, which is enough for its rate


def measure(shared: Path) -> dict[str, dict[str, float]]:
    python = os.environ.get("ONTOGRAFT_SPACY_PYTHON") or sys.exit(
        "Set ONTOGRAFT_SPACY_PYTHON to a Python with spaCy and en_core_web_sm."
    )
    return {name: _measure_text(text, python) for name, text in speed_texts(shared).items()}


def _measure_text(text: Text, python: str) -> dict[str, float]:
    ontology, documents = read_ontology(text.ontology), text.documents
    annotator = Annotator(ontology)
    with TemporaryDirectory() as scratch:
        warm_up = name_shard(annotator, [Document("", "", "Glaucoma causes blindness.")])
        store_shard(annotator, Path(scratch), warm_up)
        started = time.process_time()
        for shard in split(documents):
            store_shard(annotator, Path(scratch), name_shard(annotator, shard))
        ours = _words(documents) / (time.process_time() - started)
        million = documents[: bisect(list(accumulate(_words([d]) for d in documents)), 10**6) + 1]
        corpus = write_corpus(Path(scratch, "million.jsonl"), million)
        files = ("--ontology", text.ontology, "--corpus", corpus)
        cost = ontograft("extract", *files, "--workers", 1, "--out", Path(scratch, "triples"))
        whole = _words(million) / cost.cpu_seconds

    sample = documents[::PEER_SHARE]
    concepts = ontology.concepts.values()
    job = {
        "names": [name for c in concepts for name in (c.label, *(s.text for s in c.synonyms))],
        "texts": [f"{document.title}\n\n{document.text}" for document in sample],
    }
    peer = [python, str(Path(__file__).with_name("spacy_peer.py"))]
    theirs = _words(sample) / float(subprocess.check_output(peer, input=json.dumps(job).encode()))
    return {
        "words": _words(documents),
        "words per CPU-second": round(ours),
        "spaCy's": round(theirs),
        "ratio": round(ours / theirs, 1),
        "whole command, words per CPU-second": round(whole),
        "whole command, ratio": round(whole / theirs, 1),
    }


def _words(documents: list[Document]) -> int:
    return sum(len(d.title.split()) + len(d.text.split()) for d in documents)
