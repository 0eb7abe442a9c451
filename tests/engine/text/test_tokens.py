import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kbcore
from kbcore.corpus.model import Document
from kbcore.text.tokens import tokenise


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("IL-2/IL4 (5.5%)", "IL - 2 / IL4 ( 5.5 % )"),
        ("1,000.5mg, 2, 3.", "1,000.5 mg , 2 , 3 ."),
        ("Crohn’s doesn't; WE'RE O'Neil", "Crohn ’s does n't ; WE 'RE O ' Neil"),
        ("Sjo\u0308gren cafe\u0301 हिन्दी", "Sjo\u0308gren cafe\u0301 हिन्दी"),
        ("glau\u00adcoma\u00a0TNF-α 😀x", "glau\u00adcoma TNF - α 😀 x"),
        ("\ufeffa\x00b\u200bc \ud800", "a b c \ud800"),
    ],
)
def test_tokens(text, expected):
    tokens = tokenise([Document("d", "", text)])
    assert [tokens.words[word] for word in tokens.word] == expected.split(" ")


texts = st.text() | st.text("aAn't’s1.,-() \n\r\u0301•:")


@given(st.lists(st.tuples(texts, texts), max_size=4))
def test_tokens_and_sentences_tile_any_text(parts):
    tokens = tokenise([Document("d", title, text) for title, text in parts])
    spelt = [tokens.text[a:b] for a, b in zip(tokens.start, tokens.end, strict=True)]
    assert spelt == [tokens.words[word] for word in tokens.word]
    assert len(set(tokens.words)) == len(tokens.words)
    assert (tokens.start[1:] >= tokens.end[:-1]).all()
    assert [c for c in "".join(spelt) if c.isalnum()] == [c for c in tokens.text if c.isalnum()]
    for (_, text), start in zip(parts, tokens.body_start, strict=True):
        assert tokens.text[start : start + len(text)] == text

    first, stop = tokens.sentence_bounds[:-1], tokens.sentence_bounds[1:]
    assert (stop > first).all()
    assert len(tokens.sentence) == len(spelt)
    assert (tokens.document[first] == tokens.document[stop - 1]).all()
    for sentence, lead in enumerate(tokens.list_lead):
        assert -1 <= lead < sentence
        assert lead < 0 or tokens.document[first[lead]] == tokens.document[first[sentence]]


def test_code_compiles_where_no_cache_can_be_written(tmp_path):
    # A file where a folder is needed stops even root, whom permissions don't.
    shutil.copy(Path(kbcore.__file__).parent / "compiled.py", tmp_path)
    (tmp_path / "__pycache__").touch()
    (tmp_path / "use.py").write_text(
        "from compiled import compiled\n@compiled\ndef double(x): return 2 * x\nprint(double(21))"
    )
    blocked = str(tmp_path / "use.py")
    environment = {**os.environ, "HOME": blocked, "XDG_CACHE_HOME": blocked, "NUMBA_CACHE_DIR": ""}
    output = subprocess.check_output([sys.executable, blocked], env=environment, text=True)
    assert output == "42\n"
