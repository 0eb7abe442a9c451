"""The API of a real `ontograft serve`: the manual's script, and schemathesis.

ONTOGRAFT_TEST_EXAMPLES sets how many inputs are drawn for each operation, of each sort.
"""

import json
import os
import subprocess
import sys
from itertools import cycle
from pathlib import Path

import httpx
import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis.errors import Unsatisfiable
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from kbcore import sample
from tests import loopback
from tests.api import table
from tests.browser.server import Server, environment, own_database

ROOT = Path(__file__).parents[2]
EXAMPLES = int(os.environ.get("ONTOGRAFT_TEST_EXAMPLES", 4))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
# The only admin can't leave, and fetches that were just asked for may still hold up a run.
MAY_REFUSE = {"leave/", "runs/", "quality/", "phrase-model/"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("api")
    with loopback.serving(lambda *_: (404, {}, b"")) as nowhere, own_database() as database:
        chosen = database | {"ONTOGRAFT_FOUNDRY_URL": nowhere, "ONTOGRAFT_PUBMED_URL": nowhere}
        command = [sys.executable, "-m", "tests.api.world"]
        ids = subprocess.check_output(command, cwd=ROOT, env=environment(folder / "home", chosen))
        with Server(folder, settings=chosen) as server:
            server.world = json.loads(ids)
            server.headers = {"Authorization": f"Bearer {server.world['token']}"}
            yield server


def test_the_example_goes_from_upload_to_export(site, tmp_path):
    patch, script = tmp_path / "patch.obo", ROOT / "docs/examples/review.py"
    subprocess.run(
        [sys.executable, script, site.address, sample.ONTOLOGY, sample.CORPUS, patch],
        env=os.environ | {"ONTOGRAFT_TOKEN": site.world["token"], "NO_PROXY": "*"},
        input=b"y\nn\nq\n",
        check=True,
    )
    with httpx.Client(base_url=site.address, headers=site.headers, trust_env=False) as api:
        listed = api.get("api/projects/").json()["results"]
        (made,) = (each["id"] for each in listed if each["name"] == sample.ONTOLOGY.stem)
        rejected, accepted = api.get(f"api/projects/{made}/decisions/").json()["results"]
    assert (accepted["verdict"], rejected["verdict"]) == ("accepted", "rejected")
    claim, text = accepted["claim"], patch.read_text()
    assert text.count("[Term]") == 1
    assert f"id: {claim['subject']}" in text
    assert claim["object"] in text


def test_schemathesis_finds_no_fault(site):
    schema = schemathesis.openapi.from_url(f"{site.address}api/schema/", headers=site.headers)
    cards, refused = cycle(site.world["every_kind"]), []
    for known in table.cases(site.world):
        operation = schema[known.path][known.method]
        answer = _call(site, _known_case(operation, known))
        may_refuse = known.path.removeprefix(table.PROJECT) in MAY_REFUSE and known.has_body
        if answer.status_code >= 300 and not (may_refuse and answer.status_code == 400):
            refused.append((known[:2], answer.text))
        for mode in schemathesis.GenerationMode:
            _fuzz(site, operation, known, mode, cards)
    assert refused == []
    assert "Traceback" not in site.log


def _known_case(operation, known):
    if known.is_upload:
        body, media_type = known.input | {"file": b"A note."}, "multipart/form-data"
        return operation.Case(path_parameters=known.ids, body=body, media_type=media_type)
    if known.has_body and known.input:
        return operation.Case(path_parameters=known.ids, body=known.input)
    return operation.Case(path_parameters=known.ids, query=known.input)


def _fuzz(site, operation, known, mode, cards):
    """Drawn ids would all end in 404, so the inputs go to real things."""

    @settings(
        max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
    )
    @given(operation.as_strategy(generation_mode=mode))
    def attempt(case):
        case.path_parameters = dict(known.ids)
        if "suggestion_id" in known.ids:
            case.path_parameters["suggestion_id"] = next(cards)
        if "id" in known.input and mode.is_positive:
            case.query = case.query | known.input
        if (known.method, known.path) == ("PATCH", table.PROJECT):  # it is deleted by its name
            case.path_parameters["project_id"] = _spare_project(site)
        _call(site, case)

    try:
        attempt()
    except (Unsatisfiable, schemathesis.core.control.SkipTest):
        assert mode.is_negative  # it takes nothing that could be wrong


def _spare_project(site):
    address, body = f"{site.address}api/projects/", {"name": "Spare"}
    return httpx.post(address, json=body, headers=site.headers, trust_env=False).json()["id"]


def _call(site, case):
    return case.call_and_validate(headers=site.headers, checks=CHECKS)
