import pytest

from kbcore.corpus.model import Document
from kbcore.embedding import building
from kbcore.embedding.building import graph_of_facts, graph_of_triples
from kbcore.embedding.tables import read_counted
from kbcore.errors import InputError
from kbcore.extraction import facts, shards
from kbcore.ontology.model import Ontology
from kbcore.pipeline import mine
from kbcore.reading import ReadReport
from kbcore.settings import Backends, RunSettings


def edges(graph):
    observed = map(graph.observed, range(len(graph.edges)))
    return {
        tuple(map(str.lower, triple)): (times, documents) for triple, times, documents in observed
    }


@pytest.fixture
def mined(tmp_path):
    def mined(*documents):
        options = {"folder": tmp_path, "settings": RunSettings(), "backends": Backends(workers=1)}
        return edges(graph_of_facts(mine(Ontology(""), documents, **options)))

    return mined


@pytest.fixture
def tabled(tmp_path):
    def tabled(text):
        (tmp_path / "triples.tsv").write_text(text)
        return edges(graph_of_triples(read_counted(tmp_path / "triples.tsv", ReadReport())))

    return tabled


def test_repeats_merge_into_one_edge_counted_by_document_and_weight(mined):
    assert mined(
        Document("a", "", "Plantain slices are cooked in hot oil. " * 2),
        Document("b", "", "The plantain slices are cooked in the hot\noil.", weight=40),
    ) == {("plantain slices", "are cooked in", "hot oil"): (41, ["a", "b"])}


def test_counts_add_up_over_batches_and_spellings(mined, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", 1)
    monkeypatch.setattr(facts, "SHARDS_PER_BATCH", 1)
    assert mined(
        Document("a", "", "Smoke causes burns. SMOKE causes burns."),
        Document("b", "", "Thanks!"),
        Document("c", "", "The smoke causes burns."),
    ) == {("smoke", "causes", "burns"): (2, ["a", "c"])}


def test_of_too_many_edges_the_most_stated_stay_in_all_their_spellings(mined, monkeypatch):
    monkeypatch.setattr(building, "MOST_EDGES", 1)
    assert mined(
        Document("a", "", "Smoke causes burns. Rain causes floods."),
        Document("b", "", "SMOKE causes burns. Wind causes waves."),
    ) == {("smoke", "causes", "burns"): (2, ["a", "b"])}


def test_denials_retractions_and_pronouns_give_no_edge(mined):
    assert mined(
        Document("a", "", "Aspirin does not cause gout. It causes rash. Smoke may cause burns."),
        Document("c", "", "Someone from abroad caused a fire. The fire hurt someone in town."),
        Document("b", "", "Vaccines cause autism.", retracted=True),
    ) == {("smoke", "may cause", "burns"): (1, ["a"])}


def test_documents_with_no_triples_are_named_as_the_cause(mined):
    with pytest.raises(InputError, match="No triples"):
        mined(Document("a", "", "Thanks!"))


@pytest.mark.parametrize(
    "text",
    [
        "subject\trelation\tobject\nfox\teats\tmice\nThe Fox\teats\tmice\nfox\teats\tmice\n",
        "fox\teats\tmice\nfox\teats\tmice\n\nfox\teats\tmice\n",
        "My triples\n\nTail;Head;Predicate;Count\nmice;fox;eats;3\nmice;fox;;1\nhay;fox;eats;0\n",
    ],
)
def test_tables_as_people_save_them(tabled, text):
    assert tabled(text) == {("fox", "eats", "mice"): (3, [])}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("subject\trelation\tobject\n", "no triples"),
        ("subject\tobject\tlink\nfox\tmice\teats\n", "unclear which column"),
        ("subject\trelation\tobject\tcount\nfox\teats\tmice\tnan\n", "line 2: the count"),
        ("subject\trelation\tobject\tcount\nfox\teats\tmice\t1.200\n", "thousands or decimals"),
    ],
)
def test_unusable_tables(tabled, text, cause):
    with pytest.raises(InputError, match=cause):
        tabled(text)


def test_spaces_that_dont_break_are_spaces(tabled):
    table = "subject\trelation\tobject\tcount\nred\xa0fox\teats\tmice\t1\xa0200\n"
    assert tabled(table) == {("red fox", "eats", "mice"): (1200, [])}
