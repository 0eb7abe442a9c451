"""Spark beside one machine: the queues on a cluster of two workers, and ALS on the same cores."""

import os
import signal
import threading
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.harness import TASKS, inputs, ontograft, score
from benchmarks.queues import WHOLE_QUEUE
from curation.servers import spark
from kbcore.cluster.runner import Runner
from kbcore.completion.factors import Cells, fit_rows
from kbcore.completion.sparse import indicator
from kbcore.extraction.facts import Facts
from kbcore.settings import AlsSettings, Backends

ROWS, COLUMNS, TOPICS, CELLS_PER_ROW = 1_000_000, 5000, 25, 6
TESTED_ROWS, DEPTH = 5000, 50


def measure(shared: Path) -> dict[str, Any]:
    return {task: _compare_queues(shared, task) for task in TASKS}


def _compare_queues(shared: Path, task: str) -> dict[str, Any]:
    folder = shared / "data" / "tasks" / task
    with TemporaryDirectory() as name, spark.running(Path(name, "cluster")) as cluster:

        def suggest(cache: Path, master: str = "") -> dict[str, Any]:
            out = cache.with_suffix(".jsonl")
            options = (*WHOLE_QUEUE, "--relation", TASKS[task], "--cache", cache, "--out", out)
            cost = ontograft("suggest", *inputs(folder), *options, ONTOGRAFT_SPARK_MASTER=master)
            hits = score(shared, "suggestions", folder, out)["exact@500"]
            return {"exact@500": hits, "seconds": cost.seconds}

        def kill_after_first_shard() -> None:
            while not any(wounded.glob("*/counts.json")):
                time.sleep(0.1)
            cluster.programs[1].signal(signal.SIGKILL)

        here, there, wounded = (Path(name, cache) for cache in ("here", "there", "wounded"))
        results = {"one machine": suggest(here), "Spark": suggest(there, cluster.url)}
        threading.Thread(target=kill_after_first_shard, daemon=True).start()
        results["Spark, a worker killed"] = suggest(wounded, cluster.url)
        queues = [cache.with_suffix(".jsonl").read_bytes() for cache in (there, wounded)]
        facts = [_facts(cache).scan("facts").collect() for cache in (here, there, wounded)]
    return results | {
        "same facts": all(facts[0].equals(other) for other in facts[1:]),
        "same queue with a worker killed": queues[0] == queues[1],
    }


def _facts(cache: Path) -> Facts:
    return Facts(cache, tuple(sorted(file.parent.name for file in cache.glob("*/counts.json"))))


def measure_als(shared: Path) -> dict[str, Any]:
    """Each row draws its columns from one topic. Recall is of one more draw, in the best 50."""
    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "SPARK_DRIVER_MEMORY": "6g"}
    draw, settings = np.random.default_rng(0), AlsSettings()
    topics = np.array([draw.permutation(COLUMNS) for _ in range(TOPICS)])
    ranks = draw.zipf(1.3, (ROWS, CELLS_PER_ROW + 1)) % COLUMNS
    drawn = topics[draw.integers(TOPICS, size=ROWS)[:, None], ranks]
    rows = np.repeat(np.arange(ROWS), CELLS_PER_ROW)
    matrix, hidden = indicator(rows, drawn[:, 1:].ravel(), (ROWS, COLUMNS)), drawn[:TESTED_ROWS, 0]
    known = matrix[:TESTED_ROWS].toarray() > 0
    is_new = ~known[np.arange(TESTED_ROWS), hidden]
    results: dict[str, Any] = {}
    with TemporaryDirectory() as scratch:
        cells = Cells(Path(scratch, "cells"), COLUMNS)
        cells.write(0, *matrix.nonzero())
        for name, master in (("ours", ""), ("Spark ML", f"local[{os.cpu_count()}]")):
            runner = Runner(Backends(spark_master=master))
            list(runner.map(abs, [0]))  # starting Spark isn't timed
            started = time.perf_counter()
            columns = cells.column_factors(runner, settings, seed=0)
            seconds = time.perf_counter() - started
            scores = fit_rows(matrix[:TESTED_ROWS], columns, settings) @ columns.T
            better = (scores > scores[np.arange(TESTED_ROWS), hidden][:, None]) & ~known
            recall = (better.sum(axis=1) < DEPTH)[is_new].mean()
            results[name] = {"seconds": round(seconds, 1), "recall": round(float(recall), 3)}
    return results | {
        "ratio": round(results["Spark ML"]["seconds"] / results["ours"]["seconds"], 1)
    }
