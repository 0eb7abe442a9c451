"""Text to mentions of HPO's concepts, beside FastHPOCR and Solr.

Building dictionaries is left out on every side, and each side's best pass counts.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from benchmarks import solr_peer
from benchmarks.texts import speed_texts
from kbcore.annotation.annotator import Annotator
from kbcore.corpus.model import Document
from kbcore.extraction.shards import split
from kbcore.ontology.read import read_ontology
from kbcore.text.tokens import tokenise

PASSES = 2


def measure(shared: Path) -> dict[str, Any]:
    python = os.environ.get("ONTOGRAFT_FASTHPOCR_PYTHON") or sys.exit(
        "Set ONTOGRAFT_FASTHPOCR_PYTHON to a Python with FastHPOCR and pronto."
    )
    hpo = shared / "data" / "mentions" / "hpo" / "ontology.obo.gz"  # FastHPOCR takes only HPO
    return {
        name: _measure_text(list(split(text.documents)), hpo, python)
        for name, text in speed_texts(shared).items()
    }


def _measure_text(shards: list[list[Document]], hpo: Path, python: str) -> dict[str, Any]:
    ontology = read_ontology(hpo)
    texts = [[f"{document.title}\n\n{document.text}" for document in shard] for shard in shards]
    documents = [text for shard in texts for text in shard]
    names = {
        id: [concept.label, *(synonym.text for synonym in concept.synonyms)]
        for id, concept in ontology.concepts.items()
        if not concept.obsolete
    }
    peer = [python, str(Path(__file__).with_name("fasthpocr_peer.py")), str(hpo), str(PASSES)]
    costs = {
        "Ontograft": min(_ours(Annotator(ontology), shards) for _ in range(PASSES)),
        "FastHPOCR": json.loads(
            subprocess.check_output(peer, input=json.dumps(documents).encode())
        ),
        "Solr": solr_peer.cost(names, ["\n\n".join(shard) for shard in texts], PASSES),
    }
    megabytes = sum(len(text.encode()) for text in documents) / 1e6
    return {"MB": round(megabytes, 1)} | {
        name: {
            "MB per CPU-second": round(megabytes / seconds, 2),
            "mentions": mentions,
            "our speed over its": round(seconds / costs["Ontograft"][0], 2),
        }
        for name, (seconds, mentions) in costs.items()
    }


def _ours(annotator: Annotator, shards: list[list[Document]]) -> tuple[float, int]:
    """A new annotator for each pass, so that none has met the corpus's words before."""
    started = time.process_time()
    mentions = sum(len(annotator.annotate(tokenise(shard)).first) for shard in shards)
    return time.process_time() - started, mentions
