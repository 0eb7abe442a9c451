import gzip

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kbcore.errors import InputError
from kbcore.ontology.model import Relation, Synonym

HEADER = "format-version: 1.2\nontology: ex\n"


def term(id, *lines):
    return "\n".join(["", "[Term]", f"id: {id}", *lines, ""])


def test_names_definitions_and_relations(read):
    ontology = read(
        HEADER
        + "data-version: 2026-01-01\n"
        + term(
            "A:1",
            "name: lens ! of the eye",
            r'def: "A \"clear\" body.\nIt bends light!" [PMID:1]',
            'synonym: "LNS" EXACT abbreviation [A:2]',
            'synonym: "glass" []',
            'narrow_synonym: "eye lens" []',
            "disjoint_from: A:2",
            "intersection_of: A:2 ! body",
            "intersection_of: has_part A:3",
        )
        + "[Typedef]\nid: has_part\nname: has part\ninverse_of: part_of\ndomain: A:2\nrange: A:3\n"
        + "is_transitive: true\n[Typedef]\nid: part_of\n[Instance]\nid: A:9\nname: my lens\n"
    )
    lens = ontology.concepts["A:1"]
    assert (ontology.name, ontology.version, lens.label) == ("ex", "2026-01-01", "lens")
    assert lens.definition == 'A "clear" body.\nIt bends light!'
    assert lens.synonyms == [
        Synonym("LNS", "EXACT", "abbreviation"),
        Synonym("glass", "RELATED"),
        Synonym("eye lens", "NARROW"),
    ]
    assert ontology.edges == [("A:1", "is_a", "A:2"), ("A:1", "has_part", "A:3")]
    assert ontology.disjoint == [("A:1", "A:2")]
    assert list(ontology.relations.values()) == [
        Relation("has_part", "has part", True, "part_of", "A:2", "A:3"),
        Relation("part_of", "part of", True, "has_part"),
        Relation("is_a", "is a", True),
    ]
    assert "A:9" not in ontology.concepts


@pytest.mark.parametrize(
    "id",
    ["part_of", "BFO:0000050", "OBO_REL:part_of", "http://purl.obolibrary.org/obo/BFO_0000050"],
)
def test_part_of_is_transitive_unasked(read, id):
    ontology = read(term("A:1", f"relationship: {id} A:2"))
    assert ontology.relations[ontology.edges[0].predicate].transitive


def test_odd_xrefs_keep_the_term(read, report):
    lines = ["xref: Wiki:Two words", r"xref: url:http\://a.b", r'def: "D." [A B, x\:y]', "name: a"]
    assert (read(term("A:1", *lines)).concepts["A:1"].label, report.skipped) == ("a", 0)


def test_unused_metadata_never_stops_a_load(read, report):
    header = "! a comment\nformat-version: 1.2\ndate: 31:13:20x5\n! another\n"
    assert list(read(header + term("A:1", "creation_date: soon")).concepts) == ["A:1"]
    assert report.skipped == 0


@pytest.mark.parametrize(
    ("written", "label"),
    [
        ("2-{[(amino)]oxy}acid", "2-{[(amino)]oxy}acid"),
        ("salt {Fe(CN)6}", "salt {Fe(CN)6}"),
        ("chain {n=2} polymer", "chain {n=2} polymer"),
        ("salt {source=PMID:1, note=x}", "salt"),
        ('salt {source="a } ! b"} ! comment', "salt"),
    ],
)
def test_braces_are_qualifiers_only_at_the_end_and_with_values(read, written, label):
    assert read(term("A:1", f"name: {written}")).concepts["A:1"].label == label


def test_an_undeclared_parent_becomes_a_counted_stub(read, report):
    ontology = read(term("A:1", "is_a: B:1", "is_a: B:1 ! again"))
    assert ontology.edges == [("A:1", "is_a", "B:1")]
    assert ontology.concepts["B:1"].stub
    assert "stubs: 1 (such as B:1)" in report.notes[0]


@pytest.mark.parametrize(
    ("qualifiers", "edges"),
    [
        ('gci_relation="part_of", gci_filler="T:1"', 0),
        ('all_only="true"', 0),
        ("cardinality=0", 0),
        ('minCardinality="0"', 0),
        ('maxCardinality="1"', 0),
        ('cardinality="10"', 1),
        ('all_only="true", all_some="true"', 1),
        ('comment="not gci_relation=x"', 1),
    ],
)
def test_conditional_relations_are_not_edges(read, qualifiers, edges):
    assert len(read(term("A:1", f"relationship: r A:2 {{{qualifiers}}} ! b")).edges) == edges


def test_old_ids_lead_to_the_live_concept(read):
    ontology = read(
        term("A:1", "is_a: A:old", "relationship: r A:2", "relationship: s A:4", "is_a: A:6")
        + term("A:2", "is_obsolete: true", "replaced_by: A:3", "is_a: A:1")
        + term("A:3", "is_obsolete: true", "replaced_by: A:5")
        + term("A:4", "is_obsolete: true")
        + term("A:5", "alt_id: A:old")
        + term("A:6", "is_obsolete: true", "replaced_by: A:6")
    )
    assert ontology.edges == [("A:1", "is_a", "A:5"), ("A:1", "r", "A:5")]
    assert "A:old" not in ontology.concepts


def test_no_header_and_no_name(read):
    ontology = read(term("A:1"), "eyes.obo")
    assert (ontology.name, ontology.concepts["A:1"].label) == ("eyes", "A:1")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(read, encoding, line_end):
    text = HEADER + term("A:1", "name: Sjögren’s syndrome", 'synonym: "Ménière" EXACT []')
    assert read(gzip.compress(text.replace("\n", line_end).encode(encoding))) == read(text)


def test_a_cycle_is_loaded_and_reported(read, report):
    assert len(read(term("A:1", "is_a: A:2") + term("A:2", "is_a: A:1")).edges) == 2
    assert "cycle, kept as it is: A:1 is a A:2 is a A:1" in report.notes[0]


def test_imports_are_listed_and_not_followed(read, report, tmp_path):
    other = tmp_path / "other.obo"
    other.write_text(term("B:1"))
    ontology = read(f"import: {other}\n" + term("A:1"))
    assert (list(ontology.concepts), ontology.imports) == (["A:1"], [str(other)])
    assert str(other) in report.notes[0]


def test_only_annotations_that_point_at_concepts_are_edges(read):
    values = [
        "near A:2",
        "near B:1",
        "rdfs:seeAlso A:2",
        'near "A:3" xsd:string',
        "near http://a.b",
    ]
    text = term("A:1", *(f"property_value: {value}" for value in values)) + term("A:2")
    assert read(text + "[Typedef]\nid: near\n").edges == [
        ("A:1", "near", "A:2"),
        ("A:1", "near", "B:1"),
    ]


def test_bad_lines_are_reported_by_number_and_the_rest_is_kept(read, report):
    text = "[Term]\nid: A:1\nstray\nsynonym: bare\nis_a:\nname: a\n"
    text += "id: A:2\nis_a: A:3\n[Term]\nname: b\n"
    ontology = read(text)
    assert ([c.label for c in ontology.concepts.values()], ontology.edges) == (["a"], [])
    assert [skip.place for skip in report.skips] == [f"line {n}" for n in (3, 4, 5, 7, 9)]


def test_a_file_that_stops_inside_a_line_is_refused(read):
    with pytest.raises(InputError, match="cut short"):
        read(term("A:1") + 'def: "A clear bo')


PIECES = [
    *'{}"\\!=, \n',
    "[Term]\n",
    "id: ",
    "name: ",
    "is_a: ",
    "synonym: ",
    "alt_id: ",
    "A:1",
    "A:2",
]
PIECES += ["relationship: ", "intersection_of: ", "is_obsolete: true\n", "replaced_by: "]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_any_content_gives_a_consistent_ontology(read, pieces):
    ontology = read(term("A:1") + "".join(pieces) + "\n")
    for subject, predicate, object in ontology.edges:
        assert predicate in ontology.relations
        assert not any(ontology.concepts[end].obsolete for end in (subject, object))


def test_an_overlong_id_is_skipped_with_its_edges(read, report):
    long = "A:" + "é" * 300
    ontology = read(f"[Term]\nid: {long}\nname: long\n\n[Term]\nid: A:1\nis_a: {long}\n")
    assert (list(ontology.concepts), ontology.edges, report.skipped) == (["A:1"], [], 1)


def test_an_overlong_id_does_not_come_in_as_a_replacement(read, report):
    ontology = read(
        "[Term]\nid: A:1\nis_a: A:2\n\n"
        f"[Term]\nid: A:2\nis_obsolete: true\nreplaced_by: A:{'𝛼' * 150}\n"
    )
    assert (list(ontology.concepts), ontology.edges) == (["A:1", "A:2"], [])
    assert "600 bytes" in report.skips[0].reason
