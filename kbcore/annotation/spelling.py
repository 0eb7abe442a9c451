"""Three ever looser forms of a word: folded, without inflection, and without derivation.

The forms need not be words. All that matters is that variants of one word share them.
"""

import re
import unicodedata
from collections.abc import Mapping

from kbcore.annotation import english

GREEK = {
    chr(code): unicodedata.name(chr(code)).split()[-1].lower().replace("lamda", "lambda")
    for code in range(ord("α"), ord("ω") + 1)
}
# Letters that Unicode doesn't take apart, and Greek ones set off as words of their own.
_LETTERS = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "’": "'", "′": "'", "−": "-"}
    | {letter: f" {name} " for letter, name in GREEK.items()}
)
_PARTS = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+|[^\w\s]")


class _Endings:
    """Rewrites the longest ending that leaves enough of the word."""

    def __init__(self, replacements: Mapping[str, str], shortest: int) -> None:
        self._new = {old: new for olds, new in replacements.items() for old in olds.split()}
        # Read backwards, a pattern need be tried in one place only.
        backwards = sorted((old[::-1] for old in self._new), key=len, reverse=True)
        self._ending = re.compile(f"(?:{'|'.join(backwards)})(?=.{{{shortest}}})").match

    def __call__(self, word: str) -> str:
        if not (match := self._ending(word[::-1])):
            return word
        return word[: -match.end()] + self._new[word[-match.end() :]]


_AMERICAN = {"ae": "e", "our": "or", "sulph": "sulf", "leuc": "leuk", "grey": "gray", "is": "iz",
             "ys": "yz", "re": "er", "ogue": "og", "ll": "l", "isc": "isk"}  # fmt: skip
_BRITISH = re.compile(
    r"ae(?=\w\w)|o+e(?=\w\w|a)|(?<=\w\w)our(?=s?$|ed|al|ing|ig)|sulph|leuc(?!in)|^grey"
    r"|(?<=\w{3})[iy]s(?=ed$|ing$|ation)|(?<=\w\w[bt])re(?=s?$)|ogue(?=s?$)"
    r"|(?<=\w\we)ll(?=ed$|ing$)|(?<=^d)isc(?=s?$)"
)
_singular = _Endings(
    {
        "s": "", "ss sses": "ss", "sis ses se": "s", "is": "is", "ies ie": "y", "xes": "x",
        "ches che": "ch", "shes": "sh", "us uses use i": "us", "um ums ae as": "a",
        "omata": "oma", "rtices": "rtex", "pices": "pex", "rices": "rix", "dices": "dix",
        "glion": "glia", "drion": "dria", "stes": "stis",
    },
    shortest=2,
)  # fmt: skip
_ADJECTIVE = re.compile(r".{3,}(?:al|ar|ary|ic|ous|ian|ive|ory)").fullmatch
_stem = _Endings(
    {
        "a e y o us ia ea ius eus ex ix ism ity ality arity ness ment ence ency ent": "",
        "al ial eal ar ary ic ical ous ious eous ian ive ion ory ed ing onic": "",
        "cation cated cate": "cat",
        "ally": "", "ened ening": "", "ation ated ate ating ative atory": "",
        "itis itic": "it", "otic": "os", "ytic": "ys", "astic": "as", "eptic": "eps",
        "matous matic": "m", "nx": "ng", "ax": "ac", "ular ule ula ulus le": "l",
        "ility": "il", "etes etic": "et",
    },
    shortest=4,
)  # fmt: skip


def split(word: str) -> list[str]:
    """A token's lower-case, unaccented runs of letters or digits: TNFα2 is tnf, alpha, 2."""
    word = word.casefold()
    if word.isascii() and word.isalpha():
        return [word]
    if word in english.ORDINALS:
        return [english.ORDINALS[word]]
    letters = unicodedata.normalize("NFKD", word).casefold()
    bare = "".join(c for c in letters if not unicodedata.combining(c))
    return _PARTS.findall(bare.translate(_LETTERS))


def fold(part: str) -> str:
    """American spelling."""
    return _BRITISH.sub(_american, part)


def _american(british: re.Match[str]) -> str:
    return _AMERICAN.get(british[0], "e")


def lemma(folded: str) -> str:
    """What a noun's singular and plural share, or a numeral's digits."""
    if folded in english.FUNCTION_WORDS:
        return folded
    return english.NUMERALS.get(folded) or _singular(english.IRREGULAR_PLURALS.get(folded, folded))


def root(lemma_: str) -> str:
    """What a noun shares with its adjective and its verb: atrophy, atrophic, atrophied."""
    if lemma_ in english.FUNCTION_WORDS or lemma_ in english.POSITIONS:
        return lemma_.upper()  # which no other word's stem can equal
    return _stem(_NOUNS.get(lemma_, lemma_))


def is_adjective(folded: str) -> bool:
    return (
        folded in english.NOUNS_OF_ADJECTIVES
        or folded in english.POSITIONS
        or bool(_ADJECTIVE(folded))
    )


_NOUNS = {
    lemma(adjective): lemma(noun)
    for adjective, noun in (english.NOUNS_OF_ADJECTIVES | english.LIKE_WORDS).items()
}
