from dataclasses import replace

import pytest

from curation import jobs
from curation.models import Job, Suggestion
from curation.queries.runs import CLEARING
from curation.services import publishing
from kbcore.discovery.results import KindQueue
from tests.web.builders import SUGGESTIONS, answer, begin_run, publish, row, shown, undo, url
from tests.web.review_builders import FINDINGS, card_of, counters_hold, statuses


def test_a_decision_made_during_a_run_is_not_asked_again(queued, curator):
    _, finish = begin_run(queued)
    answer(curator, queued, row(queued, "macula", "retina"), "accept")
    finish(SUGGESTIONS)
    response = curator.get(url("review", queued))
    assert (shown(response), response.context["waiting"]) == ("fovea is a kind of macula", 2)


def test_a_rejected_suggestion_stays_rejected_when_a_run_finds_it_again(queued, curator):
    answer(curator, queued, row(queued, "macula", "retina"), "reject")
    publish(queued, SUGGESTIONS)
    assert shown(curator.get(url("review", queued))) == "fovea is a kind of macula"


def test_a_run_that_breaks_half_way_shows_nothing_of_itself(queued, curator):
    published = queued.run_id
    lease, finish = begin_run(queued)
    with pytest.raises(KeyError):
        finish([SUGGESTIONS[2], type(SUGGESTIONS[0])("EX:none", "is_a", "EX:eye", 1, "", 0, ())])
    lease.finish("Broke.")
    half_written = Suggestion.objects.exclude(queue__run=published).get()
    assert shown(curator.get(url("review", queued))) == "macula is part of retina"
    assert answer(curator, queued, half_written, "accept").status_code == 409

    publish(queued, SUGGESTIONS)
    assert set(queued.runs.values_list("pk", flat=True)) == {published, queued.run_id}


def test_a_cancel_after_the_queue_is_on_show_leaves_the_job_done(queued, admin, monkeypatch):
    lease, finish = begin_run(queued)
    job, pages = Job.objects.get(pk=lease.job_id), []

    def cancel(*_):
        pages.append(admin.get(url("overview", queued)).text)
        jobs.cancel(job)

    monkeypatch.setattr(publishing, "discard_earlier_runs", cancel)
    finish(SUGGESTIONS)
    job.refresh_from_db()
    assert job.status == Job.Status.DONE
    assert CLEARING in pages[0].partition('aria-current="step">')[2][:80]
    assert "cancel-run" not in pages[0]


def test_a_cancelled_run_cannot_publish(queued):
    published = queued.run_id
    lease, finish = begin_run(queued)
    jobs.cancel(Job.objects.get(pk=lease.job_id))
    with pytest.raises(jobs.LeaseLostError):
        finish(SUGGESTIONS)
    queued.refresh_from_db()
    assert queued.run_id == published


@pytest.mark.parametrize("found_again", [FINDINGS, []])
def test_every_kind_keeps_its_card_and_status_over_runs(loaded, curator, found_again):
    publish(loaded, FINDINGS)
    for finding in FINDINGS:
        answer(curator, loaded, card_of(loaded, finding.kind), "unsure")
    before = statuses(loaded)
    for _ in range(3):
        publish(loaded, found_again)
    assert statuses(loaded) == before
    assert list(before.values()) == ["unsure"] * 8
    assert counters_hold(loaded)


def test_a_skip_made_during_a_run_holds_after_it(queued, curator):
    _, finish = begin_run(queued)
    answer(curator, queued, row(queued, "macula", "retina"), "skip")
    finish(SUGGESTIONS)
    queued.holds.all().delete()
    assert shown(curator.get(url("review", queued))) == "fovea is a kind of macula"


def test_one_kind_is_replaced_and_the_rest_stay(queued, curator):
    def publish_triples(*triples):
        lease, _ = begin_run(queued)
        found = KindQueue("triple", list(triples), 0.5, "A rank.")
        publishing.publish_kind(run=queued.runs.latest("pk"), found=found, lease=lease)
        lease.finish()

    edge, triple = row(queued, "lens", "eye"), FINDINGS[-1]
    publish_triples(triple)
    answer(curator, queued, card_of(queued, "triple"), "reject")
    publish_triples(replace(triple, object="eye"))
    assert row(queued, "lens", "eye") == edge
    assert statuses(queued, "triple") == {
        "yellow spot sits in eye": "open",
        "yellow spot sits in retina": "rejected",
    }
    assert shown(undo(curator, queued)) == "yellow spot sits in retina"
    assert counters_hold(queued)


def test_the_run_on_show_and_the_one_before_stay_and_older_ones_go(queued):
    for _ in range(3):
        before = queued.run_id
        publish(queued, SUGGESTIONS)
        kept = Suggestion.objects.values_list("queue__run", flat=True)
        assert set(queued.runs.values_list("pk", flat=True)) == set(kept) == {before, queued.run_id}
