"""How `ontograft suggest` grows with the phenotypes corpus, and with workers."""

import json
import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.harness import Cost, ontograft
from kbcore.corpus.model import Document
from kbcore.corpus.read import read_corpus

TIMES = 10
ADDITIONS = 11  # of 1% each, which is enough for the models to be fitted again


def measure(shared: Path) -> dict[str, Any]:
    task = shared / "data" / "tasks" / "phenotypes"
    documents = list(read_corpus(task / "corpus.jsonl.gz"))
    with TemporaryDirectory() as name:
        scratch = Path(name)
        common = ("--ontology", task / "ontology.obo.gz", "--out", scratch / "out")

        def suggest(cache: str, *corpus: Path) -> Cost:
            relation = ("--relation", "has_phenotype")
            return ontograft(
                "suggest", *common, *relation, "--cache", scratch / cache, "--corpus", *corpus
            )

        once = write_corpus(scratch / "once.jsonl", documents)
        many = write_corpus(scratch / "many.jsonl", recombined(documents, range(TIMES)))
        small, large = suggest("small", once), suggest("large", many)
        corpus, added = [many], []
        for number in range(ADDITIONS):
            more = list(recombined(documents, [TIMES + number]))[number % TIMES :: 100 // TIMES]
            corpus.append(write_corpus(scratch / f"more-{number}.jsonl", more))
            added.append(suggest("large", *corpus).seconds)
        # In this order, a machine that speeds up or slows down favours neither.
        costs = [
            ontograft("extract", *common, "--corpus", many, "--workers", n) for n in (1, 2, 2, 1)
        ]
        one, two = (mean(cost.seconds for cost in same) for same in (costs[::3], costs[1:3]))
    return {
        "the corpus": small._asdict(),
        f"{TIMES} times the corpus": large._asdict(),
        "time ratio": round(large.seconds / small.seconds, 1),
        "memory ratio": round(large.peak_mb / small.peak_mb, 2),
        "1% more, seconds each time": added,
        "1% more, share of a full run": {
            "median": round(median(added) / large.seconds, 2),
            "mean": round(mean(added) / large.seconds, 2),
        },
        "extract, seconds with one worker and two": [round(one, 1), round(two, 1)],
        "speed-up with two workers": round(one / two, 2),
    }


def recombined(documents: Sequence[Document], copies: Iterable[int]) -> Iterator[Document]:
    """In each copy, half of a document's lines come from others, so that there are new pairs."""
    lines = [line for document in documents for line in document.text.splitlines()]
    for copy in copies:
        draw = random.Random(copy)
        for document in documents:
            own = document.text.splitlines()
            mixed = [line if draw.random() < 0.5 else draw.choice(lines) for line in own]
            text = "\n".join([*mixed, f"Edition {copy} of {document.id}."])
            yield Document(f"{document.id}-{copy}", document.title, text)


def write_corpus(path: Path, documents: Iterable[Document]) -> Path:
    with path.open("w") as file:
        for d in documents:
            print(json.dumps({"id": d.id, "title": d.title, "text": d.text}), file=file)
    return path
