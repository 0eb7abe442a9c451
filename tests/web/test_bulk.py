import pytest
from django.db import connection

from curation import bulk
from curation.models import Concept

ODD = ['"𝛼" \\ %s ?', "\t\n"]


def concepts(snapshot, count):
    fixed = {"snapshot_id": snapshot.pk, "definition": "", "ontology": "", "search_text": ""}
    for n in range(count):
        own = {"identifier": str(n), "label": ODD[0], "rank": n, "obsolete": n % 3 == 0}
        yield fixed | own | {"synonyms": [*ODD, n]}


@pytest.fixture
def snapshot(project):
    return project.snapshots.create(made_from=[], edited=[], prefixes={})


@pytest.mark.parametrize("count", [0, 1, 51, 1777])
def test_rows_go_in_whole_and_in_order_and_only_those_chosen_go_out(snapshot, count):
    rows, reported = list(concepts(snapshot, count)), []
    bulk.insert(Concept, rows, reported.append)
    stored = Concept.objects.order_by("pk").values(*next(concepts(snapshot, 1)))
    assert (list(stored), sum(reported)) == (rows, count)
    bulk.delete(snapshot.concepts.filter(obsolete=False))
    assert list(stored.all()) == rows[::3]


@pytest.mark.sqlite
@pytest.mark.django_db(transaction=True)
def test_later_writes_are_as_durable_as_before_even_after_a_failure(snapshot):
    def stop(_):
        raise InterruptedError

    with connection.cursor() as cursor:
        usual = cursor.execute("PRAGMA synchronous").fetchone()
        with pytest.raises(InterruptedError):
            bulk.insert(Concept, concepts(snapshot, 1), stop)
        assert cursor.execute("PRAGMA synchronous").fetchone() == usual
