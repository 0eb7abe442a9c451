"""What the ontology's shape says about a pair, or about a subject."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import logit

from kbcore.arrays import Floats, Ints
from kbcore.completion.learning import Signals
from kbcore.completion.sparse import (
    binary,
    cells,
    group_max,
    indicator,
    product_cells,
    row_entries,
    row_sizes,
)
from kbcore.completion.structure import Structure

# Counts as this many more concepts without the edge, so that one in one isn't certainty.
DOUBT = 2


def pair_signals(structure: Structure, predicate: str, s: Ints, o: Ints) -> Signals:
    """For a structure in which the subjects' own edges are hidden."""
    edges, reach = structure.edges(predicate), structure.reach(predicate)
    implied = binary(edges @ reach)
    words, parents, above = structure.label_words, structure.parents, structure.above
    shared_words = row_sizes(words[s] * words[o])
    uses = np.log1p(edges.sum(axis=0))
    siblings, sibling_rate = among(parents, edges, s, o)
    return {
        "object_uses": uses[o],
        "object_uses_below": np.log1p(implied.sum(axis=0)[o]),
        "object_edges": np.log1p(row_sizes(edges)[o]),
        "subject_uses": uses[s],
        "subject_depth": np.log(row_sizes(above)[s]),
        "object_depth": np.log(row_sizes(above)[o]),
        "object_reach": np.log(row_sizes(reach)[o]),
        "subject_descendants": np.log(structure.descendants[s]),
        "object_descendants": np.log(structure.descendants[o]),
        "subject_words_shared": shared_words / np.maximum(row_sizes(words)[s], 1),
        "object_words_shared": shared_words / np.maximum(row_sizes(words)[o], 1),
        "subject_words": np.log1p(row_sizes(words)[s]),
        "object_words": np.log1p(row_sizes(words)[o]),
        "reverse": cells(implied, o, s),
        "subject_is_object": cells(above, s, o),
        "object_is_subject": cells(above, o, s),
        "common_parents": np.log1p(row_sizes(parents[s] * parents[o])),
        "siblings": np.log1p(siblings),
        "sibling_rate": sibling_rate,
        "sibling_rate_below": among(parents, implied, s, o)[1],
        "namesake_rate": among(words, edges, s, o)[1],
        "namesake_rate_below": among(words, implied, s, o)[1],
        "children": np.log1p(product_cells(structure.children, edges, s, o)),
        "children_below": np.log1p(product_cells(structure.children, implied, s, o)),
        "parts": np.log1p(product_cells(edges.T.tocsr(), edges, s, o)),
        "refines_inherited": _refines(above, edges, reach, s, o),
    }


def own_edge_signals(structure: Structure, predicate: str, s: Ints, o: Ints) -> Signals:
    """From the subject's edges to other objects than this one."""
    edges, parents = structure.edges(predicate), structure.parents
    listed = cells(edges, s, o)
    beside = ((edges @ parents)[s] * parents[o]).sum(axis=1) - listed * row_sizes(parents)[o]
    itself = indicator(np.arange(structure.size), np.arange(structure.size), edges.shape)
    return {
        "other_edges": np.log1p(row_sizes(edges)[s] - listed),
        "refines": _refines(itself, edges, structure.reach(predicate), s, o),
        "beside_other_objects": np.log1p(beside),
    }


def subject_signals(structure: Structure, predicate: str, s: Ints) -> Signals:
    """How usual it is for concepts like these to have the relation at all."""
    has_edges = (row_sizes(structure.edges(predicate)) > 0).astype(np.float32)
    usual = (has_edges.sum() + 1) / (structure.size + 2)

    def rate(traits: csr_array) -> Floats:
        trait, subject = row_entries(traits, s)
        members = traits.sum(axis=0)[trait] - 1
        rates = ((traits.T @ has_edges)[trait] + usual) / (members + 1)
        # A trait that few share says more about the subject.
        weight = (members > 0) / np.sqrt(members + 2)
        total = np.bincount(subject, weight, len(s)) + 1e-3
        return logit((np.bincount(subject, rates * weight, len(s)) + 1e-3 * usual) / total)

    return {
        "sibling_rate": rate(structure.parents),
        "namesake_rate": rate(structure.label_words),
        "children": np.log1p((structure.children @ has_edges)[s]),
        "with_parents": np.log1p((structure.parents @ has_edges)[s]),
        "with_ancestors": np.log1p((structure.above @ has_edges)[s]),
    }


def among(traits: csr_array, edges: csr_array, s: Ints, o: Ints) -> tuple[Floats, Floats]:
    """The most, and the greatest share, of concepts with a subject's trait that have the edge."""
    trait, pair = row_entries(traits, s)
    holders = traits.T.tocsr()
    having = product_cells(holders, edges, trait, o[pair])
    others = (holders @ (row_sizes(edges) > 0).astype(np.float32))[trait]
    return group_max(pair, having, len(s)), group_max(pair, having / (others + DOUBT), len(s))


def _refines(steps: csr_array, edges: csr_array, reach: csr_array, s: Ints, o: Ints) -> Floats:
    """How narrow the narrowest object is that the subject has already, above the pair's."""
    wider, pair = row_entries(reach, o)
    known = (product_cells(steps, edges, s[pair], wider) > 0) & (wider != o[pair])
    return group_max(pair, known * np.log1p(row_sizes(reach))[wider], len(s))
