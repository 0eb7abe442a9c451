import pickle
import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import numpy as np
import pysolr
import pytest
import requests

from kbcore.annotation import solr
from kbcore.annotation.annotator import Annotator
from kbcore.annotation.automaton import Automaton, Keys
from kbcore.annotation.solr import remove_dictionary
from kbcore.errors import ServiceError
from tests.engine.annotation.reading import mentions_in, ontology_of
from tests.loopback import serving

# Names that no other test has, since tests that run side by side share one Solr.
EYE = ontology_of("iris", "optic nerve", "zonule of a Solr test")


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr(solr.RETRY, "backoff_factor", 0)


@pytest.fixture
def eye(solr_url):
    annotator = Annotator(EYE, solr_url=solr_url)
    yield annotator
    remove_dictionary(solr_url, annotator.fingerprint)


def test_removing_one_dictionary_leaves_the_others(solr_url, eye):
    other = Annotator(ontology_of("retina", "lens of a Solr test"), solr_url=solr_url)
    assert other.fingerprint != eye.fingerprint
    sent = pickle.dumps(other)
    remove_dictionary(solr_url, other.fingerprint)
    assert len(mentions_in(eye, "iris, retina")) == 1
    with pytest.raises(ServiceError, match="no longer has"):
        mentions_in(pickle.loads(sent), "retina")
    assert pysolr.Solr(solr_url).search(f"dictionary:{other.fingerprint}").hits == 0


def test_a_loaded_dictionary_is_not_sent_again(solr_url, eye, monkeypatch):
    monkeypatch.delattr(pysolr.Solr, "add")
    assert (
        Annotator(EYE, solr_url=solr_url).fingerprint
        == eye.fingerprint
        == Annotator(EYE).fingerprint
    )


def test_a_dictionary_with_a_block_missing_is_never_used_and_is_mended(solr_url, monkeypatch):
    monkeypatch.setattr(solr, "KEYS_PER_BLOCK", 1)
    ontology = ontology_of("iris", "cornea of a Solr test")
    annotator = Annotator(ontology, solr_url=solr_url)
    pysolr.Solr(solr_url).delete(id=f"{annotator.fingerprint}-1", commit=True)
    with pytest.raises(ServiceError, match="no longer has"):
        mentions_in(annotator, "iris")
    assert len(mentions_in(Annotator(ontology, solr_url=solr_url), "iris")) == 1
    remove_dictionary(solr_url, annotator.fingerprint)


def test_many_callers_load_and_search_at_once_across_the_ends_of_requests(solr_url, monkeypatch):
    monkeypatch.setattr(solr, "SYMBOLS_PER_REQUEST", 500)

    def spans(seed):
        random = np.random.default_rng(seed)  # the same symbols mean other names under each seed
        bounds = np.append(0, np.cumsum(random.integers(2, 6, 2500)))
        keys = Keys(random.integers(1, 12, bounds[-1]), bounds)
        text = random.integers(0, 12, 2000)
        dictionaries = solr.SolrDictionary(solr_url, f"abc{seed}", keys), Automaton(keys)
        return [sorted(zip(*one.find(text), strict=True)) for one in dictionaries]

    with ThreadPoolExecutor(8) as callers:
        for found, expected in callers.map(spans, [1, 2] * 4):
            assert found == expected != []
    for seed in (1, 2):
        remove_dictionary(solr_url, f"abc{seed}")


def test_a_name_that_thousands_of_concepts_share_is_stored_once(solr_url):
    solr.SolrDictionary(solr_url, "abc0", Keys(np.full(5000, 7), np.arange(5001)))
    assert pysolr.Solr(solr_url).search("dictionary:abc0").hits == 1
    remove_dictionary(solr_url, "abc0")


@pytest.mark.parametrize("login", ["", "ontograft:s3cret@"])
def test_solr_refuses_a_missing_or_wrong_password_which_is_never_shown(solr_url, login, caplog):
    url = f"http://{login}{solr_url.rpartition('@')[2]}"
    caplog.set_level("DEBUG")
    for call in (lambda: Annotator(EYE, solr_url=url), lambda: remove_dictionary(url, "0")):
        with pytest.raises(ServiceError, match="refused access") as raised:
            call()
        assert "s3cret" not in f"{raised.value} {raised.value.__cause__} {caplog.text}"


def test_a_password_may_be_percent_encoded(solr_url):
    password = urlsplit(solr_url).password
    solr.check_solr(solr_url.replace(f":{password}", f":%{ord(password[0]):x}{password[1:]}"))


def test_a_solr_that_is_busy_for_a_moment_fails_nothing(solr_url, eye):
    refusals = [503, 429]

    def busy_solr(path, form, headers):
        if refusals:
            return refusals.pop(), {}, b""
        sent = {"Content-Type": headers["Content-Type"]}
        return 200, {}, requests.post(solr_url + path, solr.ROLL_CALL, headers=sent).content

    with serving(busy_solr) as url:
        assert Annotator(EYE, solr_url=url).fingerprint == eye.fingerprint
    assert not refusals


def test_a_wrong_core_is_named(solr_url):
    with pytest.raises(ServiceError, match="isn't a core"):
        Annotator(EYE, solr_url=f"{solr_url}-absent")


def test_https_to_a_plain_solr_is_named(solr_url):
    with pytest.raises(ServiceError, match="start ONTOGRAFT_SOLR_URL with http://"):
        solr.check_solr(solr_url.replace("http:", "https:"))


def test_a_solr_that_is_down_is_an_error():
    with socket.create_server(("127.0.0.1", 0)) as closed:
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/solr/ontograft"
    with pytest.raises(ServiceError, match="doesn't answer"):
        Annotator(EYE, solr_url=url)
    with pytest.raises(ServiceError, match="doesn't answer"):
        remove_dictionary(url, "0")


@pytest.mark.parametrize(("status", "message"), [(503, "HTTP 503"), (200, "isn't a core")])
def test_a_server_that_is_no_working_solr_is_named(status, message):
    answer = status, {}, b"<html>Welcome</html>"
    with serving(lambda *_: answer) as url, pytest.raises(ServiceError, match=message):
        Annotator(EYE, solr_url=url)


@pytest.mark.parametrize("url", ["admin:s3cret@127.0.0.1", "http://admin:s3cret/x@127.0.0.1/solr"])
def test_a_malformed_address_is_not_echoed(url):
    with pytest.raises(ServiceError, match="isn't a web address") as raised:
        Annotator(EYE, solr_url=url)
    assert "s3cret" not in str(raised.value)
