"""What matching needs to know about English, whatever the ontology."""

from functools import cache

from spellchecker import SpellChecker


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


LINKS = _words("of in")
LATIN_AFTER_IN = _words("ovo silico situ utero vitro vivo")
DETERMINERS = _words("the a an its their his her your both each")
CONJUNCTIONS = _words("and or")
FUNCTION_WORDS = _words("""
    about above after all also am an and any are as at be because been before being below between
    both but by can could did do does due during each either for from had has have he her here him
    his how however if into is it its less may me might more most much must my neither no nor not
    off on once only onto or other our out over per same several shall she should since so some such
    than that the their them then there these they this those through thus to too under until up
    upon us versus very via vs was we were what when where whether which while who whom whose why
    will with within without would yet you your
""")
# They go with a numeral, and so are never the head of a name.
CLASSIFIERS = _words("type stage grade class group")
# They tell where a thing lies, and don't stand for their nouns.
POSITIONS = _words("""
    anterior apical axial basal caudal central coronal distal dorsal frontal inferior lateral left
    medial posterior proximal radial right rostral sagittal superior ventral
""")
PREFIXES = _words("""
    ante anti bi co contra de dys endo epi extra hemi hyper hypo infra inter intra macro meta micro
    mid mono multi neo non para peri poly post pre pro pseudo re retro semi sub super supra trans
    tri ultra un uni
""")

_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii"
# "x" is more often a letter.
NUMERALS = {word: str(value) for value, word in enumerate(_ROMAN.split(), 1) if word != "x"}
ORDINALS = {
    "1st": "first", "2nd": "second", "3rd": "third", "4th": "fourth", "5th": "fifth",
    "6th": "sixth", "7th": "seventh", "8th": "eighth", "9th": "ninth", "10th": "tenth",
    "11th": "eleventh", "12th": "twelfth",
}  # fmt: skip
IRREGULAR_PLURALS = {
    "calves": "calf", "children": "child", "corpora": "corpus", "feet": "foot", "femora": "femur",
    "foramina": "foramen", "genera": "genus", "halluces": "hallux", "halves": "half",
    "hooves": "hoof", "irides": "iris", "leaves": "leaf", "lice": "louse", "men": "man",
    "meninges": "meninx", "mice": "mouse", "ova": "ovum", "phalanges": "phalanx", "teeth": "tooth",
    "viscera": "viscus", "women": "woman",
}  # fmt: skip
# Collateral adjectives: their nouns come from another language, so no suffix rule finds them.
NOUNS_OF_ADJECTIVES = {
    "abdominal": "abdomen", "aural": "ear", "biliary": "bile", "bony": "bone", "cardiac": "heart",
    "cartilaginous": "cartilage", "costal": "rib", "cutaneous": "skin", "dental": "tooth",
    "facial": "face", "femoral": "femur", "gastric": "stomach", "hepatic": "liver", "labial": "lip",
    "lingual": "tongue", "lunar": "moon", "mammary": "breast", "marine": "sea", "nasal": "nose",
    "ocular": "eye", "ophthalmic": "eye", "oral": "mouth", "osseous": "bone", "otic": "ear",
    "palpebral": "eyelid", "pancreatic": "pancreas", "pulmonary": "lung", "renal": "kidney",
    "skeletal": "skeleton", "solar": "sun", "splenic": "spleen", "tendinous": "tendon",
    "testicular": "testis", "ungual": "nail", "venous": "vein",
}  # fmt: skip
# Inside a longer name the words of a row stand for each other.
_LIKE_WORDS = """
    abnormality anomaly malformation defect deformity disturbance problem
    absence agenesis aplasia aplastic
    broad wide
    decreased reduced diminished lowered reduction
    disease disorder
    enlarged large
    hemorrhage bleeding
    hypoplasia underdeveloped underdevelopment
    increased elevated raised elevation
    multiple numerous
    neoplasm tumor
    paralysis palsy
    prenatal antenatal
"""
LIKE_WORDS = {word: row[0] for row in map(str.split, _LIKE_WORDS.splitlines()) for word in row[1:]}
ORDINARY_PER_MILLION = 5


@cache
def _counts() -> tuple[dict[str, int], int]:
    frequency = SpellChecker(language="en").word_frequency
    return frequency.dictionary, frequency.total_words


@cache
def _ordinary() -> frozenset[str]:
    counts, total = _counts()
    fewest = ORDINARY_PER_MILLION * total / 1e6
    return frozenset(
        word + ending for word, count in counts.items() if count >= fewest for ending in ("", "s")
    )


def per_million(word: str) -> float:
    """How often everyday English uses a lower-case word; 0 when it isn't English."""
    counts, total = _counts()
    return counts.get(word, 0) * 1e6 / total


def is_ordinary(word: str) -> bool:
    return word in _ordinary()


def is_quality(word: str) -> bool:
    """Whether a word is an everyday adjective, going by the other forms that it takes."""
    if len(word) < 4 or per_million(word) < ORDINARY_PER_MILLION / 2:
        return False
    if word in POSITIONS or (word.endswith("ed") and per_million(word[:-2] + "ing") > 1):
        return True
    stem = word[:-1] + "i" if word.endswith("y") else word
    adverbs = per_million(stem + ("ally" if word.endswith("ic") else "ly"))
    return adverbs > 5 * (per_million(stem + "s") + per_million(stem + "es"))
