"""The way of accepted changes: out in an export, and back in a release."""

from django.db import models

from curation.models.accounts import User
from curation.models.decisions import Decision
from curation.models.projects import Project


class Export(models.Model):
    """A patch that was downloaded. A later one can hold only what is new since."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="exports")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    ontology = models.TextField()
    format = models.CharField(max_length=16)
    changes = models.PositiveIntegerField()  # in the file itself
    # All that its receiver has been given: the file's, and those of the export that it followed.
    decisions = models.ManyToManyField(Decision, related_name="exports")
    created_at = models.DateTimeField(auto_now_add=True)


class Release(models.Model):
    """An ontology file that took the place of another, and what that changed."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="releases")
    name = models.TextField()  # these two as in `Source.release_name`
    previous = models.TextField()
    changes = models.JSONField()  # [summary line, number, the first of them in words]
    # Ids that have changed, under "concepts" and "relations", and the ontology's old and new
    # "names", until decisions have followed them.
    moves = models.JSONField(default=dict)
    effects = models.JSONField(null=True)  # on decisions, like `changes`; null until they are known
    created_at = models.DateTimeField(auto_now_add=True)


class Conflict(models.Model):
    """Why an accepted change is held back from exports, though its ontology is there."""

    decision = models.OneToOneField(Decision, models.CASCADE, related_name="conflict")
    reason = models.TextField()
