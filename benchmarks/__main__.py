"""usage: python -m benchmarks [NAME…]; with no name, every measure of quality.

`speed` stands for every measure of the engine's speed and scale.
"""

import json
import sys
from importlib import import_module

from benchmarks.harness import shared_folder

QUALITY = {
    "queues": ("queues", "measure"),
    "cold-start": ("queues", "measure_cold_start"),
    "review": ("ranker", "measure_review"),
    "ablation": ("ranker", "measure_ablation"),
    "mentions": ("mentions", "measure"),
    "triples": ("triples", "measure"),
    "discovery": ("discovery", "measure"),
    "embedding": ("embedding", "measure"),
}
BENCHMARKS = QUALITY | {
    "text-speed": ("text_speed", "measure"),
    "embedding-speed": ("embedding_speed", "measure"),
    "review-load": ("review_load", "measure"),
    "annotation-speed": ("annotation_speed", "measure"),
    "faults": ("faults", "measure"),
    "table-speed": ("table_speed", "measure"),
    "scale": ("scale", "measure"),
    "spark": ("spark", "measure"),
    "als": ("spark", "measure_als"),
    "ontologies": ("ontologies", "measure"),
    "web-queues": ("web", "measure_queues"),
    "million": ("web", "measure_million"),
    "hostile": ("hostile", "measure"),
}

SPEED = ["text-speed", "annotation-speed", "als", "scale", "million"]

if __name__ == "__main__":
    typed = sys.argv[1:] or list(QUALITY)
    names = [name for word in typed for name in (SPEED if word == "speed" else [word])]
    if not BENCHMARKS.keys() >= set(names):
        sys.exit(f"{__doc__}\nNames: {', '.join(BENCHMARKS)}")
    for name in names:
        module, function = BENCHMARKS[name]
        measure = getattr(import_module(f"benchmarks.{module}"), function)
        print(json.dumps({name: measure(shared_folder())}, indent=2), flush=True)
