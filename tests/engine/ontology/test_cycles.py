from hypothesis import example, given
from hypothesis import strategies as st

from kbcore.ontology.graph import Graph
from kbcore.ontology.model import IS_A, Edge, Relation

RELATIONS = {
    "part_of": Relation("part_of", "part of", transitive=True),
    "has_part": Relation("has_part", "has part", transitive=True),
    "region_of": Relation("region_of", "region of", parents=["part_of"]),
    "near": Relation("near", "near"),
}
ends = st.permutations("abc")
edges = st.builds(lambda e, p: Edge(e[0], p, e[1]), ends, st.sampled_from([IS_A, *RELATIONS]))


def can_all_be_added(added):
    graph = Graph([], RELATIONS)
    for edge in added:
        if graph.cycle(edge):
            return False
        graph.add(edge)
    return True


@given(st.lists(edges, min_size=2, max_size=4))
@example([Edge("a", "part_of", "b"), Edge("b", IS_A, "a")])
@example([Edge("a", "part_of", "b"), Edge("b", "region_of", "a")])
def test_the_order_of_edges_makes_no_difference(added):
    assert can_all_be_added(added) == can_all_be_added(added[::-1])


def test_a_cycle_takes_one_relation_that_chains():
    assert can_all_be_added([Edge("a", "near", "b"), Edge("b", IS_A, "a")])
    both = [Edge("a", "part_of", "b"), Edge("b", "has_part", "c"), Edge("c", IS_A, "a")]
    assert can_all_be_added(both)
