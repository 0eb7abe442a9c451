"""Accepted changes whose ontology or documents have left the project."""

import pytest

from curation.models import Suggestion
from curation.queries import patches
from curation.services import decisions, id_ranges, sources
from curation.services.ledger import RefusedError
from tests.web.builders import ONTOLOGY, passage, publish, row, url, work_off
from tests.web.file_builders import (
    NEW,
    accept_every_kind,
    card,
    decide,
    download,
    exported,
    upload,
)
from tests.web.release_builders import V2, release, stanza
from tests.web.review_builders import counters_hold

# It has a concept with the name of one that is accepted for the eye.
EAR = """ontology: ear

[Term]
id: EAR:1
name: cornea

[Term]
id: EAR:2
name: drum
relationship: touches EAR:1
"""
NOTE = "The retina is part of the eye."


def remove(project, name):
    sources.remove_source(source=project.sources.get(name=name))
    work_off(project)


def make_reference(project, name, is_reference=True):
    sources.set_reference(source=project.sources.get(name=name), is_reference=is_reference)
    work_off(project)


def held_back(client, project, **query):
    return list(client.get(url("export", project, **query)).context["held_back"])


def with_ear(admin, project):
    upload(admin, project, "ontology", **{"ear.obo": EAR.replace("cornea", "anvil")})


@pytest.mark.parametrize("leave", [remove, make_reference])
def test_changes_wait_for_their_own_ontology_and_enter_no_other(queued, admin, leave):
    with_ear(admin, queued)
    accept_every_kind(admin, queued)
    decide(admin, queued, card(queued, "edge", NEW, "part_of", "EX:eye"))
    decide(admin, queued, card(queued, "synonym", "EAR:2", "has_synonym", "tympanum"))
    of_eye, of_ear = (exported(admin, queued, ontology=name) for name in ("eye", "ear"))
    download(admin, queued, "tsv")

    leave(queued, "eye.obo")
    upload(admin, queued, "ontology", **{"ear.obo": EAR})
    assert exported(admin, queued) == exported(admin, queued, scope="merged") == of_ear
    assert len(held_back(admin, queued)) == 9
    page = admin.get(url("export", queued))
    assert "accepted for eye, which the project no longer edits" in page.text
    assert (patches.pending(queued).count(), page.context["earlier"]) == (1, [])

    remove(queued, "ear.obo")
    assert (exported(admin, queued), len(held_back(admin, queued))) == ([], 10)
    if leave is remove:
        upload(admin, queued, "ontology", **{"eye.obo": ONTOLOGY})
    else:
        make_reference(queued, "eye.obo", False)
    assert exported(admin, queued) == of_eye


def test_what_was_merged_stays_merged_while_its_ontology_is_away(queued, admin):
    with_ear(admin, queued)
    decide(admin, queued, row(queued, "macula", "retina"))
    release(admin, queued, V2 + stanza("macula", "relationship: part_of EX:retina"))
    remove(queued, "eye.obo")
    assert queued.claims.get().merged_in == "eye.obo, v2"
    assert exported(admin, queued, scope="merged") == held_back(admin, queued) == []


def test_a_change_to_a_relation_goes_to_the_ontology_that_it_is_about(queued, admin):
    with_ear(admin, queued)
    id_ranges.set_range(project=queued, first=NEW, last="EX:9099")
    decide(admin, queued, card(queued, "relation_synonym", "touches", "has_synonym", "abuts"))
    decide(admin, queued, card(queued, "relation", "beats", "", "", domain="EAR:2", range=""))
    assert (exported(admin, queued), len(exported(admin, queued, ontology="ear"))) == ([], 2)
    remove(queued, "ear.obo")
    assert (exported(admin, queued), len(held_back(admin, queued))) == ([], 2)


@pytest.mark.parametrize("is_release", [True, False])
def test_changes_follow_an_ontology_that_takes_another_name(queued, admin, is_release):
    with_ear(admin, queued)
    accept_every_kind(admin, queued)
    before = exported(admin, queued)
    download(admin, queued, "tsv")
    if not is_release:
        remove(queued, "eye.obo")
    release(admin, queued, ONTOLOGY.replace("ontology: eye", "ontology: sight"))
    assert exported(admin, queued, ontology="sight") == before
    assert exported(admin, queued, ontology="ear") == []
    assert patches.earlier_exports(queued, "sight").exists() == is_release


def test_a_reference_ontologys_cards_leave_the_queue_and_cannot_be_accepted(queued, admin):
    with_ear(admin, queued)
    decisions.skip(project=queued, user=admin.user, suggestion=row(queued, "macula", "retina"))
    make_reference(queued, "eye.obo")
    assert list(Suggestion.objects.values_list("status", flat=True)) == ["retired"]
    assert counters_hold(queued)
    with pytest.raises(RefusedError, match="doesn’t edit"):
        decide(admin, queued, row(queued, "macula", "retina"))


@pytest.fixture
def confirmed(loaded, admin):
    upload(admin, loaded, "documents", **{"ward.txt": NOTE})
    publish(loaded, [])
    quote = passage(NOTE, document="ward.txt", url="")
    sourced = card(loaded, "source", "EX:retina", "part_of", "EX:eye", evidence=[quote])
    return decide(admin, loaded, sourced)


def test_sources_for_an_edge_wait_for_their_documents(loaded, admin, confirmed):
    remove(loaded, "ward.txt")
    for _ in range(2):
        assert (exported(admin, loaded), held_back(admin, loaded)) == ([], [confirmed])
        assert "no source is left to cite" in admin.get(url("export", loaded)).text
        release(admin, loaded, V2)
    upload(admin, loaded, "documents", **{"ward.txt": NOTE})
    assert exported(admin, loaded) == [("confirmed edge", "EX:retina", "EX:eye")]


def test_sources_whose_documents_are_gone_cannot_be_accepted_again(loaded, admin, confirmed):
    remove(loaded, "ward.txt")
    publish(loaded, [])
    decisions.undo(user=admin.user, step=confirmed.step)
    with pytest.raises(RefusedError, match="No passage is left"):
        decide(admin, loaded, Suggestion.objects.get(queue__run=loaded.run))


def test_sources_that_are_all_retracted_are_held_back(loaded, admin):
    publish(loaded, [])
    accepted = decide(admin, loaded, card(loaded, "source", "EX:retina", "part_of", "EX:eye"))
    record = '{"id": "PMID:1", "text": "It is so.", "retracted": true}\n'
    upload(admin, loaded, "documents", later=record)
    assert (exported(admin, loaded), held_back(admin, loaded)) == ([], [accepted])


def test_an_overruling_accept_cannot_strike_the_last_source(loaded, admin, curator):
    publish(loaded, [])
    quotes = [passage("It is so.", document=f"PMID:{n}") for n in (1, 2)]
    sourced = card(loaded, "source", "EX:retina", "part_of", "EX:eye", evidence=quotes)
    first = decide(curator, loaded, sourced, struck=[("PMID:1", 0)])
    with pytest.raises(RefusedError, match="No passage is left"):
        decide(admin, loaded, sourced, struck=[("PMID:2", 0)], overrules=first.pk)
