"""What a run found. Nothing here is precious: the next run replaces it."""

from django.db import models

from curation import wording
from curation.models.decisions import Claim
from curation.models.jobs import Job
from curation.models.projects import Project
from curation.models.statements import EDGE, Grounds, Statement, Status

# Cut short, since PostgreSQL can't index the longest chemical names.
SUBJECT_ORDER = models.Func(
    "subject_label",
    template="LOWER(SUBSTR(%(expressions)s, 1, 80))",
    output_field=models.TextField(),
)


class Run(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    job = models.ForeignKey(Job, models.CASCADE, related_name="runs")
    inputs = models.JSONField()  # its sources and settings: see queries.runs.inputs
    shards = models.JSONField()  # of its facts, in the project's shard folder
    last_decision = models.PositiveBigIntegerField()  # id of the newest that it learned from
    counts = models.JSONField(default=list)  # [noun, number] pairs
    skipped = models.JSONField(default=list)  # [relation's label, cause and next step] pairs
    published_at = models.DateTimeField(null=True)


class Queue(models.Model):
    """In one run, the new edges of one relation, or all the suggestions of another kind."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="queues")
    kind = models.CharField(max_length=24, default=EDGE)
    predicate = models.TextField(blank=True)  # empty unless it holds edges
    label = models.TextField()
    ranked = models.BooleanField(default=True)  # false if it only holds what curators brought up
    threshold = models.FloatField()  # in force: the admin's, or else the proposed one
    proposed_threshold = models.FloatField()
    curve = models.JSONField()  # [threshold, precision, recall, F1] on held-out edges
    examples = models.PositiveIntegerField()
    score_meaning = models.TextField()
    # Open suggestions from the threshold up. Kept in step, so that no card needs a count.
    waiting = models.IntegerField(default=0)
    waiting_inferred = models.IntegerField(default=0)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["run", "kind", "predicate"], name="one_queue")
        ]

    def __str__(self) -> str:
        return self.label


class Suggestion(Statement, Grounds):
    """Every claim has one in the run on show, even if the run itself left it out."""

    queue = models.ForeignKey(Queue, models.CASCADE, related_name="suggestions", db_index=False)
    inferred = models.BooleanField()  # an edge that has no passage
    status = models.CharField(max_length=16, choices=Status, default=Status.OPEN)
    # Null until someone acts on it.
    claim = models.ForeignKey(Claim, models.CASCADE, "suggestions", null=True, db_index=False)
    retired_by = models.ForeignKey(Claim, models.CASCADE, "retired", null=True, db_index=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["queue", "subject", "object", "predicate"], name="one_suggestion"
            )
        ]
        indexes = [
            # With `documents`, it answers all of the table's filters but those by concept or word.
            models.Index(
                fields=["queue", "status", "inferred", "-score", "id", "documents"],
                name="best_first",
            ),
            # The table's sort orders. The queue comes last, so that one walk merges them all.
            models.Index(fields=["-score", "id", "queue", "status"], name="by_score"),
            models.Index(fields=["-documents", "-score", "id", "queue"], name="by_documents"),
            models.Index(SUBJECT_ORDER, models.F("score").desc(), "id", "queue", name="by_subject"),
            models.Index(fields=["queue", "object"], name="suggestions_to"),
            models.Index(fields=["claim"], name="claimed", condition=models.Q(claim__isnull=False)),
            models.Index(
                fields=["retired_by"], name="retired", condition=models.Q(retired_by__isnull=False)
            ),
        ]

    @property
    def in_words(self) -> str:
        return wording.statement(self.kind, self.labels, self.details)


class PredictedPhrase(models.Model):
    """A phrase that the model expects between two concepts, though no passage has it."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="phrases")
    subject = models.TextField()
    subject_label = models.TextField()
    phrase = models.TextField()
    object = models.TextField()
    object_label = models.TextField()
    score = models.FloatField()
