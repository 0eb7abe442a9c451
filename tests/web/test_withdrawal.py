from dataclasses import replace

from curation import storage
from curation.models import Decision, Suggestion
from curation.queries.runs import is_outdated
from curation.services import decisions, runs, withdrawal
from kbcore import sample
from tests.web.builders import passage, publish, row, suggestion, undo, url, work_off
from tests.web.file_builders import decide, download, rows, upload

SECRET = "The lens sits in the eye of patient seven."
OTHER = "The macula is part of the retina."


def test_removing_a_source_takes_its_passages_and_leaves_the_decisions(loaded, admin):
    upload(admin, loaded, "documents", **{"ward.txt": SECRET})
    source = loaded.sources.last()
    quotes = passage(SECRET, document="ward.txt", url=""), passage(OTHER, document="note.txt")
    publish(
        loaded,
        [
            suggestion("lens", "part_of", "eye", 0.9, quotes[:1]),
            suggestion("iris", "part_of", "eye", 0.9, quotes[:1]),
            suggestion("macula", "part_of", "retina", 0.9, quotes),
        ],
    )
    decide(admin, loaded, row(loaded, "lens", "eye"))
    admin.post(url("source-remove", loaded, source.pk))
    work_off(loaded)

    assert "patient" not in str([*Decision.objects.values(), *Suggestion.objects.values()])
    left = Suggestion.objects.order_by("subject").values_list("subject", "status", "documents")
    assert list(left) == [("EX:lens", "accepted", 0), ("EX:macula", "open", 1)]
    assert loaded.run.queues.get().waiting == 1
    (line,) = rows(download(admin, loaded, "tsv"))
    assert (line["sources"], line["evidence_code"]) == ("", "ECO:0000305")

    upload(admin, loaded, "documents", **{"ward.txt": SECRET})
    (line,) = rows(download(admin, loaded, "tsv"))
    assert (line["sources"], line["evidence_code"]) == ("ward.txt", "ECO:0000302")


def test_an_undone_card_with_no_passage_left_goes_with_the_next_run(loaded, admin):
    upload(admin, loaded, "documents", **{"ward.txt": SECRET})
    evidence = [passage(SECRET, document="ward.txt")]
    publish(
        loaded, [suggestion(part, "part_of", "eye", 0.9, evidence) for part in ("lens", "iris")]
    )
    for part in ("iris", "lens"):
        decide(admin, loaded, row(loaded, part, "eye"))
    admin.post(url("source-remove", loaded, loaded.sources.last().pk))
    work_off(loaded)
    undo(admin, loaded)
    publish(loaded, [])
    left = Suggestion.objects.filter(queue__run=loaded.run).values_list("subject", "status")
    assert list(left) == [("EX:iris", "accepted")]


def test_a_passage_that_another_source_holds_too_stays(loaded, admin):
    record = f'{{"id": "PMID:1", "text": "{SECRET}"}}\n'
    upload(admin, loaded, "documents", a=record, b=record + '{"id": "x", "text": "More."}\n')
    evidence = [passage(SECRET, document="PMID:1")]
    publish(loaded, [suggestion("lens", "part_of", "eye", 0.9, evidence)])
    admin.post(url("source-remove", loaded, loaded.sources.get(name="a").pk))
    work_off(loaded)
    assert row(loaded, "lens", "eye").evidence[0]["text"] == SECRET


def test_a_removed_sources_files_are_deleted(loaded, admin, django_capture_on_commit_callbacks):
    source = loaded.sources.last()
    admin.post(url("source-remove", loaded, source.pk))
    with django_capture_on_commit_callbacks(execute=True):
        work_off(loaded)
    assert not storage.upload_path(source).parent.exists()


def test_a_decision_keeps_no_reason_that_quoted_a_withdrawn_passage(loaded, admin):
    upload(admin, loaded, "documents", **{"ward.txt": SECRET})
    found = suggestion("lens", "part_of", "eye", 0.9, [passage(SECRET, document="ward.txt")])
    publish(loaded, [replace(found, reason="A note says “in the eye of patient seven”.")])
    decide(admin, loaded, row(loaded, "lens", "eye"))
    admin.post(url("source-remove", loaded, loaded.sources.last().pk))
    work_off(loaded)
    assert "patient" not in str([*Decision.objects.values()])


def test_no_file_keeps_a_removed_sources_text_and_a_rerank_still_works(
    project, admin, django_capture_on_commit_callbacks
):
    def rerank():
        runs.start_run(project=project, rerank=True)
        work_off(project)
        assert not project.jobs.exclude(status="done").exists()

    def remove(name):
        admin.post(url("source-remove", project, project.sources.get(name=name).pk))
        with django_capture_on_commit_callbacks(execute=True):
            work_off(project)

    corpus = sample.CORPUS.read_bytes()
    upload(admin, project, "ontology", **{"eye.obo": sample.ONTOLOGY.read_text()})
    upload(admin, project, "documents", whole=corpus)
    project.options = {"model": "cooccurrence", "kinds": ["source"], "predict_phrases": False}
    project.save()
    rerank()
    # The sources are as the run had them again, but it has lost what was mined.
    upload(admin, project, "documents", mistake=corpus.splitlines()[0])
    remove("mistake")
    assert is_outdated(project)
    rerank()
    remove("whole")
    files = {path for path in storage.project_folder(project).rglob("*") if path.is_file()}
    ontology = project.sources.get()
    assert files == {storage.upload_path(ontology), storage.packed_ontology_path(project)}


def test_an_undo_during_a_withdrawal_keeps_no_copy_of_the_passage(loaded, admin, monkeypatch):
    upload(admin, loaded, "documents", **{"ward.txt": SECRET})
    quote = passage(SECRET, document="ward.txt")
    publish(loaded, [suggestion("lens", "part_of", "eye", 0.9, [quote])])
    step = decide(admin, loaded, row(loaded, "lens", "eye")).step
    digest = withdrawal._digest

    def after_an_undo(text):
        decisions.undo(user=admin.user, step=step)
        return digest(text)

    monkeypatch.setattr(withdrawal, "_digest", after_an_undo)
    admin.post(url("source-remove", loaded, loaded.sources.last().pk))
    work_off(loaded)
    assert Decision.objects.count() == 2
    assert "patient" not in str([*Decision.objects.values()])
