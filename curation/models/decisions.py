"""What experts decided. It can't be recomputed, so it points at no run and no ontology."""

from typing import Any

from django.db import models

from curation import wording
from curation.models.accounts import User
from curation.models.projects import Project
from curation.models.statements import IDENTITY, Grounds, Statement, Status


class Verdict(models.TextChoices):
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    UNSURE = "unsure"
    UNDONE = "undone"


class Reason(models.TextChoices):
    """Why a suggestion was rejected."""

    UNTRUE = "untrue", "Not true"
    NOT_STATED = "not_stated", "The text doesn’t say it"
    WRONG_CONCEPT = "wrong_concept", "Wrong concept"
    WRONG_RELATION = "wrong_relation", "Wrong relation"
    TOO_GENERAL = "too_general", "Too general"
    OUT_OF_SCOPE = "out_of_scope", "Out of scope"
    FIXED = "fixed", "Fixed"  # a corrected claim was accepted in its place


class Claim(Statement):
    """A suggestion's lasting identity, made when someone first acts on it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="claims")
    # These two follow from its decisions. None is in force while it is open or disputed.
    status = models.CharField(max_length=16, choices=Status, default=Status.OPEN)
    decision = models.OneToOneField("Decision", models.SET_NULL, null=True, related_name="settles")
    ontology = models.TextField(blank=True)  # whose patch it is for, from its first accept on
    merged_in = models.TextField(blank=True)  # the release that first held what was accepted

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", *IDENTITY], name="one_claim")]
        indexes = [
            models.Index(fields=["project", "subject"], name="claims_from"),
            models.Index(fields=["project", "object"], name="claims_to"),
            models.Index(fields=["project", "status", "kind"], name="claims_by_status"),
        ]


class Step(models.Model):
    """One thing that a curator did. All of it is undone together."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="steps", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="steps")
    verb = models.CharField(max_length=16)  # a verdict, "fixed", "proposed" or "skipped"
    label = models.TextField()  # what it was done to, in words
    # The card that an undo goes back to; null for a bulk action.
    claim = models.ForeignKey(Claim, models.CASCADE, null=True, related_name="steps")
    stopped_name = models.TextField(blank=True)  # what it added to the project's stop list
    undone = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["project", "user", "undone", "-id"], name="latest_step")]


class Decision(Grounds):
    """Append-only: an undo is one more row, in the step that it undoes."""

    claim = models.ForeignKey(Claim, models.CASCADE, related_name="decisions")
    step = models.ForeignKey(Step, models.CASCADE, related_name="decisions")
    user = models.ForeignKey(User, models.PROTECT, related_name="decisions")
    verdict = models.CharField(max_length=16, choices=Verdict)
    # `reason`, among its grounds, is why it was suggested.
    reason_code = models.CharField(max_length=16, choices=Reason, blank=True)
    # The document and start of each passage that was taken out of `evidence`.
    struck = models.JSONField(default=list)
    # The card that this one was fixed or proposed from.
    original = models.ForeignKey(Claim, models.SET_NULL, null=True, related_name="fixes")
    # False for one of two blind opinions; true if it settles the claim by itself.
    final = models.BooleanField(default=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise TypeError("Decisions are append-only: add one instead of changing one.")
        super().save(**options)

    @property
    def in_words(self) -> str:
        return wording.statement(self.claim.kind, self.labels, self.details)


class Skip(models.Model):
    """Keeps a card out of one curator's queue until they ask for it back."""

    claim = models.ForeignKey(Claim, models.CASCADE, related_name="skips")
    user = models.ForeignKey(User, models.CASCADE, related_name="skips")
    step = models.ForeignKey(Step, models.CASCADE, related_name="skips")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["claim", "user"], name="one_skip")]


class Hold(Statement):
    """A short lease on the card that a curator has open, so that nobody else is handed it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="holds", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="holds")
    until = models.DateTimeField()
    filters = models.TextField(blank=True)  # under which it was handed out

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_hold")]


class IdRange(models.Model):
    """Where the ids of new concepts and relations come from."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="id_range")
    prefix = models.TextField()  # all before the number, such as "HP:"
    digits = models.PositiveSmallIntegerField()
    first = models.PositiveBigIntegerField()
    last = models.PositiveBigIntegerField()

    def identifier(self, number: int) -> str:
        return f"{self.prefix}{number:0{self.digits}}"


class MintedId(models.Model):
    """An id stays with its claim through any undo, since an export may have carried it off."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="minted", db_index=False)
    claim = models.ForeignKey(Claim, models.CASCADE, related_name="minted")
    identifier = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "identifier"], name="one_id")]
