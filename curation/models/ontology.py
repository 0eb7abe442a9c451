"""A project's ontologies, merged and indexed for browsing. Runs don't read these tables."""

import msgspec
from django.db import models

from curation.models.projects import Project
from kbcore.ontology import model as engine


class Snapshot(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="snapshots")
    made_from = models.JSONField()  # [source id, is_reference] pairs
    edited = models.JSONField()  # names of the ontologies that get patches
    prefixes = models.JSONField()
    language = models.TextField(blank=True)  # these two as in kbcore's Ontology
    scheme = models.TextField(blank=True)


class Concept(models.Model):
    snapshot = models.ForeignKey(Snapshot, models.CASCADE, related_name="concepts", db_index=False)
    identifier = models.TextField()
    label = models.TextField()
    definition = models.TextField(blank=True)
    synonyms = models.JSONField()
    obsolete = models.BooleanField()
    ontology = models.TextField(blank=True)  # the edited ontology that declares it, if any
    search_text = models.TextField()  # its id and names, case-folded, one to a line
    rank = models.PositiveIntegerField()  # shortest label first: see queries.word_index

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["snapshot", "identifier"], name="one_concept")
        ]
        indexes = [models.Index(fields=["snapshot", "rank"], name="concepts_ranked")]

    def __str__(self) -> str:
        return self.label


class NameWord(models.Model):
    """A word of the concepts' names and ids."""

    snapshot = models.ForeignKey(Snapshot, models.CASCADE, related_name="words", db_index=False)
    text = models.TextField()
    ranks = models.BinaryField()  # of the concepts that have it, packed

    class Meta:
        indexes = [models.Index(fields=["snapshot", "text"], name="words_in_order")]


class Disjointness(models.Model):
    """Nothing is a kind of both concepts. Each axiom has one row, in either order."""

    snapshot = models.ForeignKey(Snapshot, models.CASCADE, related_name="disjoint", db_index=False)
    first = models.TextField()
    second = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["snapshot", "first"], name="disjoint_from")]


class Relation(models.Model):
    snapshot = models.ForeignKey(Snapshot, models.CASCADE, related_name="relations")
    identifier = models.TextField()
    record = models.JSONField()  # kbcore's Relation
    edges = models.PositiveIntegerField()
    recommended = models.BooleanField()

    def as_record(self) -> engine.Relation:
        return msgspec.convert(self.record, engine.Relation)


class Edge(models.Model):
    snapshot = models.ForeignKey(Snapshot, models.CASCADE, related_name="edges", db_index=False)
    subject = models.TextField()
    predicate = models.TextField()
    object = models.TextField()

    class Meta:
        indexes = [
            models.Index(fields=["snapshot", "subject", "predicate"], name="edges_from"),
            models.Index(fields=["snapshot", "object", "predicate"], name="edges_to"),
            models.Index(fields=["snapshot", "predicate", "id"], name="edges_of_relation"),
        ]
