"""Patches of what was accepted, the review record and the fact graph."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from io import BytesIO
from typing import Annotated, Any

from django.http import FileResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header

from curation.api.common import Id, Person
from curation.api.decisions import Decision
from curation.api.errors import IncompleteError
from curation.api.operations import Call, Operation
from curation.models import Role
from curation.queries import patches, records
from curation.queries.changes import standing_decisions
from curation.queries.patches import Form, Selection
from curation.queries.records import FACT_FORMATS
from curation.services import exports
from kbcore.errors import InputError
from kbcore.export.formats import FORMATS
from kbcore.export.records import RECORD_FORMATS

FILE = "patch/files/<slug:format_name>/"


class Target:
    ontology: Annotated[str, {"help_text": "By default, the first that is edited."}] = ""


class Contents(Target):
    since: Annotated[Id, {"required": False, "help_text": "Only what is new since this export."}]
    with_merged: Annotated[bool, {"help_text": "Also what a release holds already."}] = False


class Download(Contents):
    anyway: Annotated[bool, {"help_text": "Even if the file can't say all of it."}] = False


class Format:
    name: str
    label: str
    extension: str
    how_to_merge: str


class Lapsed:
    claim: Annotated[int, {"source": "claim_id"}]
    statement: Annotated[str, {"source": "in_words"}]


class HeldBack(Lapsed):
    reason: Annotated[str, {"source": "why"}]


class Patch:
    ontologies: list[str]
    changes: int
    formats: list[Format]
    forms: list[Form]
    held_back: Annotated[list[HeldBack], {"help_text": "Accepted, but in no patch."}]
    withdrawn: Annotated[list[Lapsed], {"help_text": "Exported, and no longer accepted."}]


class Forms(Target):
    as_annotation: Annotated[dict[str, bool], {"help_text": "By relation id."}]


class Export:
    id: int
    ontology: str
    format: str
    changes: int
    user: Person | None
    created_at: datetime


@Operation("GET", "patch/", Role.VIEWER, Contents, Patch)
def get_patch(call: Call) -> dict[str, Any]:
    """What a patch would hold, and the formats that it comes in."""
    project, selection = call.project, _selection(call)
    earlier = selection.since or patches.earlier_exports(project, selection.target).first()
    return {
        "ontologies": patches.targets(project),
        "changes": patches.selected(project, selection).count(),
        "formats": FORMATS.values(),
        "forms": patches.forms(project, selection.target),
        "held_back": patches.held_back(project, selection.target),
        "withdrawn": patches.withdrawn(earlier) if earlier else [],
    }


@Operation("GET", "patch/changes/", Role.VIEWER, Contents, lists=Decision)
def list_changes(call: Call) -> Any:
    """The decisions that a patch would hold, newest first."""
    accepted = standing_decisions(patches.selected(call.project, _selection(call)))
    return accepted.select_related("user", "step", "claim").order_by("-pk")


@Operation("PUT", "patch/forms/", Role.ADMIN, Forms)
def choose_forms(call: Call) -> None:
    """Have a relation's edges written as annotations or as restrictions."""
    chosen = call.data["as_annotation"]
    used = {form.id for form in patches.forms(call.project, _selection(call).target)}
    if not chosen.keys() <= used:
        raise InputError(f"Choose among the patch's relations: {', '.join(used) or 'none yet'}.")
    exports.choose_forms(project=call.project, as_annotation=chosen)


@Operation("GET", FILE, Role.VIEWER, Download, bytes, formats=FORMATS)
def download_patch(call: Call, format_name: str) -> FileResponse:
    """The patch as a file."""
    return _file(_draft(call, format_name))


@Operation("POST", FILE, Role.CURATOR, Download, bytes, formats=FORMATS)
def export_patch(call: Call, format_name: str) -> FileResponse:
    """The same file, recorded as an export. The `Export-Id` header is a later one's `since`."""
    draft = _draft(call, format_name)
    export = exports.record(project=call.project, user=call.user, draft=draft)
    return _file(draft, {"Export-Id": export.pk})


@Operation("GET", "exports/", Role.VIEWER, Target, lists=Export)
def list_exports(call: Call) -> Any:
    """The recorded exports, newest first."""
    return patches.earlier_exports(call.project, _selection(call).target)


@Operation(
    "GET", "review-record/<slug:format_name>/", Role.VIEWER, gives=bytes, formats=RECORD_FORMATS
)
def download_review_record(call: Call, format_name: str) -> StreamingHttpResponse:
    """Every decision and comment."""
    return _stream("review", format_name, records.REVIEW_HEADING, records.review_rows(call.member))


@Operation("GET", "fact-graph/<slug:format_name>/", Role.VIEWER, gives=bytes, formats=FACT_FORMATS)
def download_fact_graph(call: Call, format_name: str) -> StreamingHttpResponse:
    """Every mined triple, and the inferred ones that were accepted."""
    if not records.has_facts(call.project):
        raise InputError("There is no fact graph yet. Start a run.")
    return _stream("facts", format_name, records.FACT_HEADING, records.fact_rows(call.project))


def _selection(call: Call) -> Selection:
    names = patches.targets(call.project)
    if (target := call.data["ontology"] or names[0]) not in names:
        raise InputError(f"The ontologies that get patches are: {', '.join(names)}.")
    if "since" not in call.data:
        return Selection(target, with_merged=call.data.get("with_merged", False))
    if call.data["with_merged"]:
        raise InputError("Ask for `since` or `with_merged`, not both.")
    earlier = patches.earlier_exports(call.project, target)
    return Selection(target, get_object_or_404(earlier, pk=call.data["since"]))


def _draft(call: Call, format_name: str) -> exports.Draft:
    selection, format = _selection(call), FORMATS[format_name]
    draft = exports.draft(project=call.project, selection=selection, format=format)
    withdrawn = (f"No longer accepted: {decision.in_words}." for decision in draft.withdrawn)
    unsaid = [*draft.written.left_out, *withdrawn]
    if unsaid and not call.data["anyway"]:
        raise IncompleteError("\n".join(["Send `anyway` for a file that leaves out:", *unsaid]))
    return draft


def _file(draft: exports.Draft, headers: dict[str, Any] | None = None) -> FileResponse:
    return FileResponse(
        BytesIO(draft.written.content),
        as_attachment=True,
        filename=f"patch.{draft.format.extension}",
        content_type=draft.format.media_type,
        headers=headers,
    )


def _stream(
    name: str, extension: str, heading: Sequence[str], rows: Iterable[records.Row]
) -> StreamingHttpResponse:
    format = RECORD_FORMATS[extension]
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.{extension}")}
    return StreamingHttpResponse(format.write(heading, rows), format.media_type, headers=headers)
