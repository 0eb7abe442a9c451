"""The dictionary in Solr's tagger.

Solr sees only symbols, as fixed-width hexadecimal words. So an offset is a simple multiple,
whatever the text's alphabet, and neither names nor documents leave this process.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit

import numpy as np
import pysolr
import requests
from requests.adapters import HTTPAdapter, Retry

from kbcore.annotation.automaton import Keys
from kbcore.arrays import Ints
from kbcore.errors import ServiceError

CONFIG_SET = Path(__file__).with_name("configset")
WIDTH = 8  # seven digits and a space
KEYS_PER_BLOCK = 1000  # a block is one of Solr's documents
BLOCKS_PER_REQUEST = 100
SYMBOLS_PER_REQUEST = 50_000  # bounds the memory that each caller takes from Solr
TIMEOUT = (10, 600)  # seconds to connect, and to answer
# Every request may safely be repeated, so a busy Solr or a dropped connection fails no job.
RETRY = Retry(
    3,
    read=1,
    backoff_factor=0.5,
    allowed_methods=None,
    status_forcelist=(429, 502, 503, 504),
    raise_on_status=False,
)
# A key of every block, which starts every request. So each answer says how many blocks it came
# from, and a dictionary that is half loaded or half removed can't give a partial result.
ROLL_CALL = "present"
_DIGITS = np.frombuffer(b"0123456789abcdef", np.uint8)
_NO_SYMBOLS = np.zeros(0, np.int64)
_SETTING = "ONTOGRAFT_SOLR_URL"


class SolrDictionary:
    """Loads the keys unless they are there. Unpickling it never calls Solr."""

    def __init__(self, url: str, fingerprint: str, keys: Keys) -> None:
        self._url = url
        self._fingerprint = fingerprint
        blocks = _blocks(keys)
        self._blocks = len(blocks)
        self._longest = int(np.diff(keys.bounds).max(initial=0))
        with _connect(url) as solr:
            if not self._is_whole(solr):
                _load(solr, fingerprint, blocks)
                if not self._is_whole(solr):
                    raise ServiceError(
                        "Solr lost names while it was loading them. Run the job again; "
                        "if it is a SolrCloud collection, it must have one shard."
                    )

    def find(self, symbols: Ints) -> tuple[Ints, Ints]:
        found: list[Ints] = [np.zeros((0, 2), np.int64)]
        with _connect(self._url) as solr:
            for first in range(0, len(symbols), SYMBOLS_PER_REQUEST):
                window = symbols[first : first + SYMBOLS_PER_REQUEST + self._longest]
                spans, blocks = _tag(solr, self._fingerprint, window)
                if blocks != self._blocks:
                    raise ServiceError(
                        "Solr no longer has this ontology's names. Run the job again."
                    )
                found.append(first + spans[spans[:, 0] < SYMBOLS_PER_REQUEST])
        start, stop = np.concatenate(found).T
        return start, stop

    def _is_whole(self, solr: pysolr.Solr) -> bool:
        return _tag(solr, self._fingerprint, _NO_SYMBOLS)[1] == self._blocks


def remove_dictionary(url: str, fingerprint: str) -> None:
    """Takes an annotator's names out of Solr. Any annotator that is built later loads them anew."""
    with _connect(url) as solr:
        solr.delete(q=_filter(fingerprint), commit=False)
        solr.commit(expungeDeletes=True)  # or they would hold memory until some later merge


def check_solr(url: str) -> None:
    """Raises ServiceError unless the address is a core with this package's config set."""
    with _connect(url, retry=0) as solr:
        _tag(solr, "0", _NO_SYMBOLS)


def _load(solr: pysolr.Solr, fingerprint: str, blocks: list[Ints]) -> None:
    # Ids depend only on the content, so that two jobs loading at once do no harm.
    documents = (
        {"id": f"{fingerprint}-{number}", "dictionary": fingerprint, "key": [ROLL_CALL, *keys]}
        for number, keys in enumerate(map(_spell_keys, blocks))
    )
    while batch := list(islice(documents, BLOCKS_PER_REQUEST)):
        solr.add(batch, commit=False)
    solr.commit()


def _tag(solr: pysolr.Solr, fingerprint: str, symbols: Ints) -> tuple[Ints, int]:
    """A row with the start and stop of each span, and the number of blocks that Solr has."""
    # pysolr has no call for the tagger.
    response = solr.get_session().post(
        f"{solr.url}/tag",
        params={"fq": _filter(fingerprint), "tagsLimit": 2**31 - 1},
        data=ROLL_CALL.ljust(WIDTH).encode() + _spell(symbols),
        headers={"Content-Type": "text/plain; charset=utf-8"},
        auth=solr.auth,
        timeout=TIMEOUT,
    )
    response.raise_for_status()
    answer = response.json()
    offsets = [(tag["startOffset"], tag["endOffset"]) for tag in answer["tags"]]
    words = np.array(offsets, np.int64).reshape(-1, 2) // WIDTH - (1, 0)
    return words[words[:, 0] >= 0], answer["response"]["numFound"]


def _filter(fingerprint: str) -> str:
    if not re.fullmatch("[0-9a-f]+", fingerprint):
        raise ValueError("A fingerprint is hexadecimal.")
    return f"dictionary:{fingerprint}"


def _spell(symbols: Ints) -> bytes:
    words = np.full((len(symbols), WIDTH), ord(" "), np.uint8)
    for place in range(WIDTH - 1):
        words[:, place] = _DIGITS[symbols >> 4 * place & 15]
    return words.tobytes()


def _blocks(keys: Keys) -> list[Ints]:
    """Tables with a key in each row. No key is in two: a tag lists every block that has it."""
    lengths, symbols = np.diff(keys.bounds), keys.symbols.astype(np.int32)
    blocks: list[Ints] = []
    for length in np.unique(lengths).tolist():
        rows = symbols[keys.bounds[:-1][lengths == length, None] + np.arange(length)]
        rows = np.unique(rows.view(f"V{4 * length}")).view(np.int32).reshape(-1, length)
        blocks += np.split(rows, range(KEYS_PER_BLOCK, len(rows), KEYS_PER_BLOCK))
    return blocks


def _spell_keys(block: Ints) -> list[str]:
    text, width = _spell(block.ravel()).decode(), block.shape[1] * WIDTH
    return [text[start : start + width - 1] for start in range(0, len(text), width)]


@contextmanager
def _connect(url: str, retry: Retry | int = RETRY) -> Iterator[pysolr.Solr]:
    """The password goes in a header, so no message or log line that quotes the address has it."""
    try:
        parts = urlsplit(url.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or "@" in parts.path + parts.query + parts.fragment:
        raise ServiceError(
            f"{_SETTING} isn't a web address. Write it as "
            "http://USER:PASSWORD@HOST:PORT/solr/CORE, "
            "with any / ? # @ in the password percent-encoded."
        )
    address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"
    auth = None
    if parts.username:
        auth = unquote_to_bytes(parts.username), unquote_to_bytes(parts.password or "")
    with requests.Session() as session:
        session.mount(f"{parts.scheme}://", HTTPAdapter(max_retries=retry))
        try:
            yield pysolr.Solr(address, auth=auth, timeout=TIMEOUT, session=session)
        except (
            requests.RequestException,
            pysolr.SolrError,
            ValueError,
            KeyError,
            TypeError,
        ) as error:
            raise ServiceError(f"Solr at {address} {_diagnosis(error)}") from error


def _diagnosis(error: Exception) -> str:
    cause = error.__context__ if isinstance(error, pysolr.SolrError) else error
    if isinstance(cause, requests.exceptions.SSLError):
        if "CERTIFICATE" not in str(cause):
            return f"doesn't speak TLS. If it isn't meant to, start {_SETTING} with http://."
        return "has no certificate that is trusted. Name its authority in REQUESTS_CA_BUNDLE."
    if isinstance(cause, requests.ConnectionError | requests.Timeout):
        return f"doesn't answer. Start it or correct {_SETTING}, then try again."
    # Both libraries put the status first: "404 Client Error", "... an error (HTTP 404)".
    found = re.search(r"(?:^|HTTP )([45]\d\d)\b", str(error))
    status = int(found[1]) if found else 0
    if status in (401, 403):
        return f"refused access. Correct the user name and password in {_SETTING}."
    if status >= 500 or status == 429:
        return f"failed with HTTP {status}. See its log, then run the job again."
    return (
        "isn't a core with Ontograft's config set. "
        f"Correct {_SETTING}; `ontograft services solr` starts one and prints its address."
    )
