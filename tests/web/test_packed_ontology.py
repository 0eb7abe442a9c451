"""Jobs load the project's ontologies from a packed copy, which always equals their files."""

import pytest

from curation import storage
from curation.models import Concept, Source
from curation.queries.sources import ready
from curation.services import snapshots, sources
from kbcore.ontology.merge import merge
from tests.web.builders import add, work_off

SECOND = """ontology: ear
idspace: SAME http://purl.obolibrary.org/obo/EX_

[Term]
id: SAME:eye_part
name: eye part

[Term]
id: EAR:1
name: stirrup
"""


def from_files(project):
    files = ready(project, Source.Kind.ONTOLOGY)
    return merge(*(list(map(snapshots.parse, files.filter(is_reference=r))) for r in (False, True)))


def test_no_file_is_parsed_again(loaded):
    expected = from_files(loaded)
    storage.upload_path(loaded.sources.first()).unlink()
    assert snapshots.load(loaded) == expected


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_text("x")])
def test_a_missing_or_damaged_copy_is_made_again(loaded, damage):
    path = storage.packed_ontology_path(loaded)
    whole = path.read_bytes()
    damage(path)
    assert snapshots.load(loaded) == from_files(loaded)
    assert path.read_bytes() == whole


def test_it_follows_the_files_even_before_the_snapshot_does(loaded):
    second = add(loaded, Source.Kind.ONTOLOGY, "ear.obo", SECOND)
    work_off(loaded)
    assert snapshots.load(loaded).concepts["EAR:1"].editable
    sources.set_reference(source=second, is_reference=True)
    assert not snapshots.load(loaded).concepts["EAR:1"].editable
    assert snapshots.load(loaded) == from_files(loaded)


def test_it_goes_with_the_last_ontology(loaded, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        sources.discard(loaded.sources.first())
    assert not storage.packed_ontology_path(loaded).exists()


def test_a_concept_whose_id_is_respelled_in_the_merge_keeps_its_ontology(project):
    add(project, Source.Kind.ONTOLOGY, "eye.obo", "[Term]\nid: EX:1\nis_a: EX:eye_part\n")
    add(project, Source.Kind.ONTOLOGY, "ear.obo", SECOND)
    work_off(project)
    owners = Concept.objects.filter(snapshot=project.snapshot).values_list("identifier", "ontology")
    assert dict(owners) == {"EX:1": "eye", "EX:eye_part": "ear", "EAR:1": "ear"}
