import random
from dataclasses import fields

from kbcore.ontology.model import Concept, Edge, Ontology, Relation, Synonym
from kbcore.ontology.packing import pack, unpack

SYNONYMS = [Synonym("glass", "BROAD", "A:2")]
FULL = Concept("A:1", "𝛼 lens", SYNONYMS, "It bends.", True, "A:2", ["A:0"], True, False)
ONTOLOGY = Ontology(
    "eye",
    concepts={"A:2": Concept("A:2", "eye"), "A:1": FULL},
    relations={"near": Relation("near", "near", xrefs=["RO:1"])},
    edges=[Edge("A:2", "near", "A:1"), Edge("A:1", "near", "A:1")],
    disjoint=[("A:1", "A:2")],
)


def test_every_field_comes_back_in_its_order_and_type():
    plain = Concept("", "")
    assert all(getattr(FULL, one.name) != getattr(plain, one.name) for one in fields(Concept))
    assert repr(unpack(pack(ONTOLOGY, "files"), "files")) == repr(ONTOLOGY)


def test_bytes_that_are_damaged_or_made_from_other_files_are_refused():
    packed, chance = pack(ONTOLOGY, "files"), random.Random(0)
    assert unpack(packed, "other files") is None
    for place in range(len(packed)):
        changed = bytearray(packed)
        changed[place] ^= chance.randrange(1, 256)
        assert unpack(bytes(changed), "files") is None
        assert unpack(packed[:place], "files") is None
