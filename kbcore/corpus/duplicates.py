"""One document for each paper, however many uploads hold it."""

import hashlib
import re
import string
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from kbcore.corpus.model import Document
from kbcore.corpus.spool import open_spool

PAPER_ID = re.compile(r"(?:PMID|PMC|PMCID|DOI):", re.IGNORECASE)
WORD = re.compile(r"\w+")
WHITESPACE = string.whitespace.encode()
LONGEST_SHORT_TEXT = 500
# A copy that shares this much of its wording with the others adds nothing to them.
SAME_WORDING = 0.5


def distinct(documents: Iterable[Document]) -> Iterator[Document]:
    """Each paper once, in order of first sight, under an id that no other has.

    Copies share a PMID, PMC id or DOI, or their words. The fullest copy is kept, and is retracted
    if any copy is. Different documents with one local id become "7", "7#2" and so on.
    """
    with open_spool() as spool:
        copies: list[list[int]] = []
        paper_of: dict[str | bytes, int] = {}
        given_ids = set()
        for document in documents:
            keys = _keys(document)
            paper = next((paper_of[key] for key in keys if key in paper_of), len(copies))
            if paper == len(copies):
                copies.append([])
            copies[paper].append(spool.put(document))
            for key in keys:
                paper_of.setdefault(key, paper)
            given_ids.add(document.id)

        uses: Counter[str] = Counter()
        for positions in copies:
            document = _merged([spool.get(position) for position in positions])
            uses[document.id] += 1
            if uses[document.id] > 1:
                while (unused := f"{document.id}#{uses[document.id]}") in given_ids:
                    uses[document.id] += 1
                document = replace(document, id=unused)
            yield document


def paper_ids(document: Document) -> list[str]:
    """Those of its ids that mean the same paper in any file, case-folded."""
    return [id.casefold() for id in (document.id, *document.aliases) if PAPER_ID.match(id)]


def _keys(document: Document) -> list[str | bytes]:
    ids = paper_ids(document)
    # Many different papers are called "Editorial" and have no abstract.
    if ids and not document.text:
        return [*ids]
    return [*ids, hashlib.sha256(_whatever_the_spacing(document)).digest()[:16]]


def _whatever_the_spacing(document: Document) -> bytes:
    """Only in a short text can a space alone tell two apart: "a part of", "apart of"."""
    text = f"{document.title} {document.text}".encode()
    unspaced = text.translate(None, WHITESPACE)  # far quicker than splitting it into words
    return unspaced if len(unspaced) > LONGEST_SHORT_TEXT else b" ".join(text.split())


def _merged(copies: list[Document]) -> Document:
    if len(copies) == 1:
        return copies[0]
    fullest = max(copies, key=lambda copy: len(copy.text))
    # Rows that each hold a passage of one paper share its id, and none of them may be lost.
    texts, seen = [fullest.text], _word_pairs(fullest.text)
    for copy in copies:
        pairs = _word_pairs(copy.text)
        if len(pairs & seen) < SAME_WORDING * len(pairs):
            texts.append(copy.text)
            seen |= pairs
    every_id = (id for copy in copies for id in (copy.id, *copy.aliases))
    ids = sorted(dict.fromkeys(filter(PAPER_ID.match, every_id)), key=lambda id: "PMID:" not in id)
    return replace(
        fullest,
        id=ids[0] if ids else fullest.id,
        aliases=tuple(ids[1:]),
        title=fullest.title or max(copy.title for copy in copies),
        text="\n\n".join(texts),
        url=fullest.url or max(copy.url for copy in copies),
        year=fullest.year or next((copy.year for copy in copies if copy.year), None),
        retracted=any(copy.retracted for copy in copies),
    )


def _word_pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(WORD.findall(text.casefold())))
