"""The table, history and dashboard with a million suggestions, beside a thousand.

usage: python -m benchmarks.table_speed FOLDER SUGGESTIONS; a filled FOLDER is used as it is.
"""

import gc
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.harness import ROOT

TABLE = {
    "no filter": "",
    "any status": "status=any",
    "relation": "relation=r3",
    "small relation": "relation=r7&status=any",
    "kind": "kind=synonym",
    "inferred": "view=inferred",
    "concept": "concept=C:777&status=any",
    "small branch": "concept=C:777&branch=on&status=any",
    "large branch": "concept=C:1&branch=on",
    "score": "min_score=0.3&max_score=0.4&status=open",
    "many documents": "documents=200",
    "few documents": "documents=2",
    "accepted": "status=accepted",
    "unsure": "status=unsure",
    "reviewer": "reviewer=2&status=any",
    "common word": "search=w1a",
    "rare word": "search=w4321a&status=any",
    "two common words": "search=w1a+w2a",
    "absent word": "search=nowhere",
    "id": "search=C:777&status=any",
    "sort by lowest score": "sort=low-score",
    "sort by documents": "sort=documents",
    "sort by subject": "sort=subject",
    "accepted, by lowest score": "status=accepted&sort=low-score",
    "accepted, by documents": "status=accepted&sort=documents",
    "accepted, by subject": "status=accepted&sort=subject",
    "small relation, by subject": "relation=r7&status=any&sort=subject",
    "a page half way down": "status=any&after={middle}",
    "the same, by documents": "status=any&sort=documents&after={middle}",
    "the same, by subject": "status=any&sort=subject&after={middle}",
    "broad filters that share no row": "view=inferred&documents=2&status=any",
    "three common words that share few rows": "search=w20a+w21a+w22a&status=any",
    "the five commonest words": "search=w1a+w2a+w3a+w4a+w5a&status=any",
}
PAGES = {f"table: {name}": f"table/?{query}" for name, query in TABLE.items()} | {
    "dashboard": "progress/",
    "history": "progress/history/",
    "history: reviewer": "progress/history/?reviewer=2",
    "history: absent word": "progress/history/?search=nowhere",
}


def measure(_: Path) -> dict[str, Any]:
    """Milliseconds of CPU for each whole page."""
    small, large = (_in_own_process(size) for size in (1000, 1_000_000))
    return {
        name: {"thousand": small[name], "million": cost, "ratio": round(cost / small[name], 1)}
        for name, cost in large.items()
    }


def _in_own_process(size: int) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", __name__, folder, str(size)]
        return json.loads(subprocess.check_output(command, cwd=ROOT))


def _time_pages(folder: str, size: int) -> dict[str, float]:
    import django

    os.environ.pop("ONTOGRAFT_DATABASE_URL", None)
    os.environ.update(ONTOGRAFT_HOME=folder, DJANGO_SETTINGS_MODULE="curation.settings")
    django.setup()
    from django.test import Client

    from benchmarks.made_up_project import ensure_project

    member, client, costs = ensure_project(size), Client(SERVER_NAME="localhost"), {}
    client.force_login(member.user)
    address = member.project.get_absolute_url()
    for page in ("table/", "progress/", "progress/history/"):  # templates are compiled once
        client.get(address + page)
    for name, page in PAGES.items():
        gc.collect()  # or one page pays for the garbage of all before it
        started = time.process_time()
        response = client.get(address + page.format(middle=size // 2))
        costs[name] = round(1000 * (time.process_time() - started), 1)
        assert response.status_code == 200, name
    return costs


if __name__ == "__main__":
    print(json.dumps(_time_pages(sys.argv[1], int(sys.argv[2])), indent=2))
