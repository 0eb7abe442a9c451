"""The command line, as a program that follows docs/commands.md sees it."""

import fcntl
import gzip
import json
import os
import re
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command, get_commands

from kbcore.sample import CORPUS, ONTOLOGY

MANAGE = Path(__file__).parents[2] / "manage.py"
BOTH = ("--ontology", ONTOLOGY, "--corpus", CORPUS)
TEXTS = {row["id"]: row["text"] for row in map(json.loads, CORPUS.read_text().splitlines())}


@pytest.fixture
def run(capfdbinary):
    def lines(*arguments):
        call_command(*map(str, arguments))
        return list(map(json.loads, capfdbinary.readouterr().out.splitlines()))

    return lines


def process(folder, *arguments):
    command = [sys.executable, MANAGE, *arguments]
    environment = os.environ | {"ONTOGRAFT_HOME": str(folder / "home")}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_help_and_version_speak_of_ontograft_and_not_of_django(tmp_path):
    ours = {name for name, app in get_commands().items() if app == "curation"} - {"attempt"}
    assert set(re.findall(r"(?m)^  (\w+)", process(tmp_path, "--help").stdout)) == ours
    assert process(tmp_path, "--version").stdout == f"Ontograft {version('ontograft')}\n"


def test_suggest_needs_no_data_folder_and_writes_the_best_first(tmp_path):
    done = process(tmp_path, "suggest", *BOTH, "--top", "40", "--out", "new.jsonl")
    assert (done.returncode, done.stdout) == (0, "")
    assert [path.name for path in tmp_path.iterdir()] == ["new.jsonl"]
    rows = list(map(json.loads, (tmp_path / "new.jsonl").read_text().splitlines()))
    scores = [row["score"] for row in rows]
    assert len(rows) == 40
    assert 1 >= scores[0] > scores[-1] > 0
    assert scores == sorted(scores, reverse=True)
    assert {row["kind"] for row in rows} == {"edge"}
    assert len({row["predicate"] for row in rows}) > 3
    for row in rows:
        assert row["evidence"]
        assert all(e["text"] in f"{e['title']} {TEXTS[e['document']]}" for e in row["evidence"])


def test_ctrl_c_stops_a_command_and_its_workers_with_one_message(tmp_path):
    text = " ".join(TEXTS.values())
    rows = (
        json.dumps({"id": n, "text": f"Copy {n}. {text}"}) for n in range(20_000_000 // len(text))
    )
    (tmp_path / "many.jsonl").write_text("\n".join(rows))
    command = [sys.executable, MANAGE, "extract", "--corpus", "many.jsonl", "--workers", "2"]
    with subprocess.Popen(
        [*command, "--out", "out"],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        process_group=0,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as running:
        assert all(running.stderr.readline().startswith("Triples") for _ in range(4))
        os.killpg(running.pid, signal.SIGINT)
        said = [line for line in running.stderr if not line.startswith("Triples")]
    assert (running.returncode, said) == (130, ["CommandError: Stopped before the end.\n"])
    assert [path.name for path in tmp_path.iterdir()] == ["many.jsonl"]


def test_commands_that_share_a_cache_take_turns(tmp_path):
    command = [sys.executable, MANAGE, "suggest", *BOTH, "--relation", "is_a", "--cache", tmp_path]
    with (tmp_path / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        waiting = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        assert any(line.startswith(b"Waiting for another") for line in waiting.stderr)
        assert [path.name for path in tmp_path.iterdir()] == [".lock"]
    assert waiting.communicate()[0]
    assert waiting.returncode == 0


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS allows only UTF-8 in a file's name")
def test_a_file_whose_name_is_not_utf8_is_read(run, tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.txt")
    path.write_text("Cisplatin caused vomiting.")
    assert [row["document"] for row in run("extract", "--corpus", path)] == ["caf\ufffd.txt"]


def test_a_cache_whose_name_is_not_utf8_is_refused(run, tmp_path):
    with pytest.raises(CommandError, match="isn't valid UTF-8"):
        run("suggest", *BOTH, "--cache", tmp_path / os.fsdecode(b"caf\xe9"))


def test_suggest_for_a_relation_that_has_no_edges(run):
    define = ("--define", "helps", "EYE:0000115", "EYE:0000001", "--phrase", "is used to treat")
    rows = run("suggest", *BOTH, *define)
    assert {row["predicate"] for row in rows} == {"helps"}
    assert ("azithromycin", "blepharitis") in [
        (r["subject_label"], r["object_label"]) for r in rows
    ]


def test_read(run):
    glaucoma = next(row for row in run("read", "ontology", ONTOLOGY) if row["label"] == "glaucoma")
    assert glaucoma.keys() >= {"id", "label", "synonyms", "obsolete", "edges"}
    assert "is_a" in [predicate for predicate, _ in glaucoma["edges"]]
    assert {row["id"]: row["text"] for row in run("read", "corpus", CORPUS)} == TEXTS


def test_annotate_counts_code_points_into_the_text(run, tmp_path):
    text = "😀 Naïve eyes get open-angle glaucoma."
    corpus = tmp_path / "notes.jsonl.gz"
    corpus.write_bytes(gzip.compress(json.dumps({"id": "n", "title": "Hi", "text": text}).encode()))
    longest, nested = (
        run("annotate", "--ontology", ONTOLOGY, "--corpus", corpus, *more)
        for more in ([], ["--nested"])
    )
    assert all(text[row["start"] : row["end"]] == row["text"] for row in nested)
    assert longest[-1]["text"] == "open-angle glaucoma"
    assert {row["text"] for row in nested} - {row["text"] for row in longest} == {"glaucoma"}


def test_extract_resolves_arguments_only_with_an_ontology(run, tmp_path):
    corpus = tmp_path / "note.txt"
    corpus.write_text("Glaucoma does not cause sneezing.")
    (plain,) = run("extract", "--corpus", corpus)
    (resolved,) = run("extract", "--corpus", corpus, "--ontology", ONTOLOGY)
    stated = {"subject": "Glaucoma", "relation": "does not cause", "object": "sneezing"}
    assert plain.items() >= (stated | {"negated": True, "hedged": False}).items()
    assert 0 < plain["confidence"] <= 1
    assert resolved.pop("subject_concept").startswith("EYE:")
    assert resolved == plain | {"object_concept": None}


def test_evaluate_reports_each_model(run):
    rows = run("evaluate", *BOTH, "--relation", "has_phenotype")
    models = [row["model"] for row in rows if row["kind"] == "relation"]
    assert models == ["universal", "groth", "cooccurrence"]


@pytest.mark.parametrize(
    ("option", "content", "message"),
    [
        ("--ontology", b"", "empty"),
        ("--corpus", b"", "empty"),
        ("--corpus", gzip.compress(CORPUS.read_bytes())[:40], "cut"),
        ("--corpus", bytes(range(256)) * 20, "is not text"),
        ("--ontology", CORPUS.read_bytes(), "documents"),
        ("--corpus", ONTOLOGY.read_bytes(), "ontology"),
        ("--corpus", b"Trains run on rails.", "mention none of the ontology's concepts"),
    ],
    ids=["no ontology", "no text", "truncated", "binary", "swapped", "swapped too", "unrelated"],
)
def test_bad_input_names_its_cause_and_leaves_the_output_alone(
    run, tmp_path, option, content, message
):
    bad, out = tmp_path / "input", tmp_path / "out.jsonl"
    bad.write_bytes(content)
    out.write_text("earlier")
    files = {"--ontology": ONTOLOGY, "--corpus": CORPUS, option: bad, "--out": out}
    with pytest.raises(CommandError, match=message):
        run("suggest", *(part for pair in files.items() for part in pair))
    assert out.read_text() == "earlier"


@pytest.mark.parametrize("more", [("--corpus", "absent.txt"), ("--corpus", CORPUS, "--top", "-1")])
def test_a_failure_is_one_line_and_exit_status_1(tmp_path, more):
    done = process(tmp_path, "suggest", "--ontology", ONTOLOGY, *more)
    assert (done.returncode, done.stdout) == (1, "")
    assert "Traceback" not in done.stderr
    assert str(more[-1]) in done.stderr.splitlines()[-1]
