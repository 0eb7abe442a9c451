import csv
import io
import json

import pytest
from django.core.management import CommandError, call_command

from kbcore.ontology.read import read_ontology
from tests.engine.export.patches import ORCID, ORIGINAL

EVIDENCE = [
    {"document": "PMID:1", "text": "The lens is in the eye."},
    {"document": "PMID:2", "text": "The lens is not in the eye.", "negated": True},
]


def line(subject="EX:3", predicate="part_of", object="EX:2", **more):
    edge = {"subject": subject, "predicate": predicate, "object": object}
    return json.dumps({"kind": "edge", **edge, "score": 0.8, "evidence": EVIDENCE} | more)


@pytest.fixture
def run(original, tmp_path):
    def run(lines, *options, out=tmp_path / "patch"):
        (tmp_path / "kept.jsonl").write_text("\n".join(lines))
        files = ["--ontology", original, "--accepted", tmp_path / "kept.jsonl", "--out", out]
        call_command("export", *map(str, files), *options, stderr=io.StringIO())
        return out

    return run


def test_kept_lines_become_a_sourced_patch(run):
    options = ["--curator", "curator-a", "--orcid", ORCID[-19:], "--date", "2026-03-04"]
    assert run([line(), "", line()], *options).read_text().splitlines()[4:6] == [
        "id: EX:3 ! lens",
        f'relationship: part_of EX:2 {{source="PMID:1", source="{ORCID}", created_by="curator-a", '
        'creation_date="2026-03-04", evidence="ECO:0000302"} ! eye',
    ]


def test_a_relation_can_leave_as_an_annotation(run):
    patch = read_ontology(
        run([line(predicate="near")], "--format", "owl", "--as-annotation", "near")
    )
    assert patch.edges == [("EX:3", "near", "EX:2")]
    assert patch.relations["near"].annotation


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (line()[:40], "not a suggestion"),
        ("[1]", "not a suggestion"),
        (line(subject="EX:77"), "EX:77 isn't in the ontology"),
        (line(evidence="text"), "a field is damaged .*evidence"),
        (line("EX:2", "part_of", "EX:3"), "this edge closes a cycle"),
        (line("EX:3", "is_a", "EX:1", evidence=[]), "the ontology has this edge, and the line"),
        (line("cornea", "is_a", "EX:1", kind="concept"), "what is new needs an id"),
        (line("cornea", "is_a", "EX:1", kind="concept", id="EX:2"), "its id, EX:2, is in use"),
        (line("EX:1", "is_a", "EX:5", kind="removal"), "the ontology doesn't have this edge"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_written(run, tmp_path, bad, message):
    with pytest.raises(CommandError, match=f"kept.jsonl, line 2: {message}"):
        run([line(), bad])
    assert not (tmp_path / "patch").exists()


def test_never_writes_over_the_ontology(run, original):
    with pytest.raises(CommandError, match="one of the inputs"):
        run([line()], out=original)
    assert original.read_text() == ORIGINAL


def test_every_kind_is_exported(run):
    kept = [
        line("EX:3", "has_synonym", "crystalline", kind="synonym", scope="RELATED"),
        line("cornea", "is_a", "EX:1", kind="concept"),
        line("feeds", "", "", kind="relation", phrases=["feeds", "supplies"], id="EX:6"),
        line("part_of", "has_synonym", "lies in", kind="relation_synonym"),
        line("EX:3", "is_a", "EX:1", kind="removal"),
        line(
            "EX:4", "part_of", "EX:1", kind="replacement", replacement=["EX:4", "part_of", "EX:2"]
        ),
        line("EX:2", "is_a", "EX:1", kind="source"),
    ]
    table = run(kept, "--format", "tsv", "--first-id", "EX:1").read_text("utf-8-sig")
    rows = csv.DictReader(table.splitlines(), delimiter="\t")
    assert [(r["change"], r["subject"], r["object_label"], r["sources"]) for r in rows] == [
        ("new relation", "EX:6", "feeds", "PMID:1"),
        ("new concept", "EX:7", "organ", "PMID:1"),
        ("removed edge", "EX:3", "organ", "PMID:2"),
        ("removed edge", "EX:4", "organ", "PMID:2"),
        ("new edge", "EX:4", "eye", "PMID:1"),
        ("confirmed edge", "EX:2", "organ", "PMID:1"),
        ("new synonym", "EX:3", "crystalline", "PMID:1"),
        ("new relation synonym", "part_of", "lies in", "PMID:1"),
    ]
