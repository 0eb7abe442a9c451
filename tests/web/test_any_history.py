"""Seeded histories of decisions, undos, runs and releases, with what must hold after each move."""

import random
from contextlib import suppress
from itertools import permutations

import pytest

from curation.models import Decision, Role, Suggestion, Verdict
from curation.queries import ontology, review
from curation.queries.decisions import version
from curation.services import decisions, fixes, projects
from kbcore.errors import OntograftError
from kbcore.ontology.graph import Graph
from kbcore.ontology.model import Edge
from tests.web.builders import curie, publish, suggestion
from tests.web.file_builders import exported
from tests.web.release_builders import V2, merged_into, release, stanza
from tests.web.review_builders import counters_hold

NAMES = ["macula", "fovea", "lens", "iris", "layer_0"]
MOVES = 50


class History:
    def __init__(self, project, admin, curators, seed):
        self.project, self.admin, self.chance = project, admin, random.Random(seed)
        self.users = [client.user for client in (admin, *curators)]
        self.live, self.text = list(NAMES), V2
        self.run()

    def cards(self):
        return list(Suggestion.objects.filter(queue__run=self.project.run).order_by("pk"))

    def on_a_card(self):
        """Mostly one that has been acted on, where the surprises are."""
        cards = self.cards()
        claimed = [card for card in cards if card.claim_id]
        card = self.chance.choice(claimed if claimed and self.chance.random() < 0.5 else cards)
        return {"project": self.project, "user": self.chance.choice(self.users), "suggestion": card}

    def decide(self):
        on = self.on_a_card()
        verdict = self.chance.choice([Verdict.ACCEPTED] * 3 + [Verdict.REJECTED, Verdict.UNSURE])
        claim = on["suggestion"].claim
        decisions.decide(**on, verdict=verdict, overrules=claim and version(claim))

    def fix(self):
        subject, object = map(curie, self.chance.sample(self.live, 2))
        fixes.accept_fixed(**self.on_a_card(), fix=fixes.Fix(subject, "is_a", object))

    def skip(self):
        decisions.skip(**self.on_a_card())

    def undo(self):
        user = self.chance.choice(self.users)
        if step := review.last_step(self.project, user):
            decisions.undo(user=user, step=step)

    def switch_second_opinions(self):
        projects.set_second_opinions(project=self.project, wanted=not self.project.second_opinions)

    def run(self):
        pairs = [*permutations(self.live, 2), *((name, "eye") for name in self.live)]
        every = [(s, predicate, o) for s, o in pairs for predicate in ("is_a", "part_of")]
        publish(self.project, [suggestion(*edge, 0.9) for edge in self.chance.sample(every, 10)])

    def release(self):
        one, other = self.chance.sample(self.live, 2)
        change = self.chance.choice(["merge", "merge", "obsolete", "edge"])
        if change == "edge" or len(self.live) == 3:
            self.text += stanza(one, "relationship: part_of EX:eye") + "\n"
        else:
            self.live.remove(one)
            obsolete = self.text + stanza(one, "is_obsolete: true")
            self.text = merged_into(one, other, self.text) if change == "merge" else obsolete
        release(self.admin, self.project, self.text)

    def move(self):
        moves = {self.decide: 10, self.undo: 4, self.fix: 2, self.release: 2}
        moves |= dict.fromkeys([self.skip, self.run, self.switch_second_opinions], 1)
        (move,) = self.chance.choices(list(moves), list(moves.values()))
        with suppress(OntograftError):
            move() if self.cards() else self.run()
        self.project.refresh_from_db()


def assert_cards_agree_with_claims(history):
    shown = {card.key: card.status for card in history.cards()}
    for claim in history.project.claims.exclude(status="open"):
        assert shown[claim.key] == claim.status
        assert (claim.decision.verdict if claim.decision else "disputed") == claim.status
    assert counters_hold(history.project)


def assert_the_patch_is_sound(history):
    """It joins live concepts, closes no cycle, and loses nothing that the ontology says."""
    project = history.project
    changes = exported(history.admin, project)
    live = set(
        ontology.concepts(project).filter(obsolete=False).values_list("identifier", flat=True)
    )
    assert {id for change, *ends in changes if change == "new edge" for id in ends} <= live
    stated = set(map(Edge._make, ontology.edges(project).values_list(*Edge._fields)))
    pending = project.claims.filter(status="accepted", merged_in="", decision__conflict=None)
    added = {claim.edge for claim in pending.filter(kind="edge")}
    redundant = {claim.edge for claim in pending.filter(kind="removal")}
    patched, relations = (stated | added) - redundant, ontology.relations(project)
    for edge in added:
        assert not Graph(patched, relations).cycle(edge)
    assert all(map(Graph(patched, relations).entails, redundant))


@pytest.mark.parametrize("seed", [80, 85, 89])
def test_no_history_loses_a_decision_or_spoils_the_patch(loaded, admin, signed_in, seed):
    curators = [signed_in(Role.CURATOR, f"curator-{letter}") for letter in "ab"]
    history, made = History(loaded, admin, curators, seed), set()
    for _ in range(MOVES):
        history.move()
        before, made = made, set(Decision.objects.values_list("pk", "verdict", "user"))
        assert before <= made
        assert_cards_agree_with_claims(history)
        assert_the_patch_is_sound(history)
