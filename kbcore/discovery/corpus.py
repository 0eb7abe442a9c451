"""The mined corpus, for pages to read. It needs only the standard library."""

import re
import secrets
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from itertools import accumulate
from pathlib import Path
from typing import Any, Self

from kbcore.completion.highlights import within
from kbcore.completion.results import Evidence, Highlight
from kbcore.discovery.phrase_words import in_present_tense
from kbcore.discovery.results import MinedTriple, Named, Page, Statement, StoredDocument
from kbcore.errors import InputError
from kbcore.extraction.facts import Facts

PAGE_SIZE = 20
MOST_QUERY_WORDS = 32
MOST_TO_RANK = 5000  # more hits than this come in corpus order, since ranking reads them all
QUOTED = 3
LAST_ROW = 2**62
SOURCED = "JOIN passages USING (passage) JOIN documents USING (document)"


def index_path(facts: Facts) -> Path:
    return facts.derived / "corpus.sqlite"


def open_index(path: Path) -> sqlite3.Connection:
    # A streamed response may be read by another thread than the one that began it.
    address = f"{path.resolve().as_uri()}?mode=ro&immutable=1"
    return sqlite3.connect(address, uri=True, check_same_thread=False)


def is_indexed(facts: Facts) -> bool:
    """False as well if the file was cut short. A run builds it again."""
    try:
        with closing(open_index(index_path(facts))) as database:
            database.execute("SELECT 1 FROM documents LIMIT 1")
    except sqlite3.DatabaseError:
        return False
    return True


class MinedCorpus:
    """Open one for each request, in a `with`. Pages count from 1; retracted papers are marked."""

    def __init__(self, facts: Facts) -> None:
        if not is_indexed(facts):
            raise InputError("These documents haven't been indexed yet. Start a run.")
        self._database = open_index(index_path(facts))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        self._database.close()

    def document(self, document_id: str) -> StoredDocument | None:
        query = "SELECT id, title, body, url, year, retracted FROM documents WHERE id = ?"
        row = self._database.execute(query, [document_id]).fetchone()
        return row and StoredDocument(*row)._replace(retracted=bool(row[-1]))

    def mentions(self, concept: str, page: int = 1, size: int = PAGE_SIZE) -> Page[Evidence]:
        """Passages that name it, marked as the subject: one from each document comes first."""
        chosen = f"""
            SELECT passage FROM mentions WHERE concept = ?
            GROUP BY tier, passage ORDER BY tier, passage {_limit(page, size)}
        """
        marks = "SELECT first, last FROM mentions WHERE +concept = ? AND passage = ?"  # by passage
        items = [
            self._quote(at, [Highlight(a, b, "subject") for a, b in self._all(marks, concept, at)])
            for (at,) in self._all(chosen, concept)
        ]
        return Page(items, self.passage_counts([concept]).get(concept, 0))

    def passage_counts(self, concepts: Collection[str]) -> dict[str, int]:
        """How many passages name each; a concept that none names is left out."""
        marks = ", ".join("?" * len(concepts))
        return dict(self._all(f"SELECT * FROM discussed WHERE concept IN ({marks})", *concepts))

    def most_discussed(self, size: int) -> dict[str, int]:
        query = f"SELECT * FROM discussed ORDER BY passages DESC, concept {_limit(1, size)}"
        return dict(self._all(query))

    def names_in(self, document_id: str, start: int, end: int) -> list[Named]:
        """The mentions in passages that begin in this stretch of the text, outermost first."""
        query = """
            SELECT start + first AS at, start + last, concept
            FROM documents JOIN passages USING (document) JOIN mentions USING (passage)
            WHERE id = ? AND start >= ? AND start < ? ORDER BY at, last DESC, mentions.rowid
        """
        return [Named(*row) for row in self._all(query, document_id, start, end)]

    def passage_at(self, document_id: str, start: int) -> tuple[int, int] | None:
        """The start and end of the last passage that begins at or before this place."""
        query = """
            SELECT start, text FROM documents JOIN passages USING (document)
            WHERE id = ? AND start <= ? ORDER BY start DESC LIMIT 1
        """
        found = self._all(query, document_id, start)
        return next(((first, first + len(text)) for first, text in found), None)

    def search(self, typed: str, page: int = 1, size: int = PAGE_SIZE) -> Page[Evidence]:
        """Passages with all the words, in any inflection; those in quotes must be side by side."""
        query = _as_plain_words(typed)
        if not query:
            return Page([], 0)
        chosen = "SELECT rowid FROM words WHERE words MATCH ?"
        total = self._count(chosen, query)
        order = "rank" if total <= MOST_TO_RANK else "rowid"
        marker = secrets.token_hex()  # no document can hold it
        marked = "SELECT rowid, highlight(words, 0, ?, ?) FROM words WHERE words MATCH ?"
        items = []
        for passage, text in self._all(
            f"{marked} ORDER BY {order} {_limit(page, size)}", marker, marker, query
        ):
            ends = list(accumulate(map(len, text.split(marker))))
            hits = [Highlight(a, b, "subject") for a, b in zip(ends[::2], ends[1::2], strict=False)]
            items.append(self._quote(passage, hits))
        return Page(items, total)

    def statements(self, concept: str, page: int = 1, size: int = PAGE_SIZE) -> Page[Statement]:
        """Its triples by phrase and other end: those with a concept first, then the commonest."""
        rows = self._all(
            f"""
            WITH said AS (
                SELECT rowid AS triple, passage, phrase, negated, 1 AS is_subject,
                    object_concept AS other, object AS written
                FROM triples WHERE subject_concept = ?1
                UNION ALL
                SELECT rowid, passage, phrase, negated, 0, subject_concept, subject
                FROM triples WHERE object_concept = ?1
            )
            SELECT phrase, is_subject, other, min(written), negated,
                count(DISTINCT CASE WHEN NOT retracted THEN document END) AS sound,
                group_concat(triple), count(*) OVER ()
            FROM said {SOURCED} WHERE other IS NOT ?1
            GROUP BY phrase, is_subject, coalesce(other, lower(written)), negated
            ORDER BY other IS NULL, sound DESC, is_subject DESC, min(triple) {_limit(page, size)}
            """,
            concept,
        )
        items = [
            Statement(
                in_present_tense(phrase), bool(is_subject), other or "", written, bool(negated),
                documents, self._quote_triples(triples.split(",")[:100]),
            )
            for phrase, is_subject, other, written, negated, documents, triples, _ in rows
        ]  # fmt: skip
        if not rows and page > 1:
            return Page([], self.statements(concept, 1, 1).total)
        return Page(items, rows[0][-1] if rows else 0)

    def triples(self) -> Iterator[MinedTriple]:
        """All of them, in corpus order, a row in memory at a time."""
        query = f"""
            SELECT id, subject, relation, object, phrase, subject_concept, object_concept,
                confidence, negated, hedged, retracted, text
            FROM triples {SOURCED} ORDER BY triples.rowid
        """
        for *row, negated, hedged, retracted, text in self._database.execute(query):
            yield MinedTriple._make([*row, bool(negated), bool(hedged), bool(retracted), text])

    def _quote_triples(self, triples: Sequence[str]) -> tuple[Evidence, ...]:
        query = f"""
            SELECT passage, negated, hedged, subject_start, subject_end, object_start, object_end,
                link_start, link_end, max(confidence) AS best
            FROM triples {SOURCED} WHERE triples.rowid IN ({", ".join(triples)})
            GROUP BY document ORDER BY retracted, hedged, best DESC LIMIT {QUOTED}
        """
        return tuple(
            self._quote(
                passage,
                [Highlight(a, b, "subject"), Highlight(c, d, "object"), Highlight(e, f, "link")],
                negated=bool(negated),
                hedged=bool(hedged),
            )
            for passage, negated, hedged, a, b, c, d, e, f, _ in self._all(query)
        )

    def _quote(
        self, passage: int, marks: list[Highlight], negated: bool = False, hedged: bool = False
    ) -> Evidence:
        query = """
            SELECT id, title, url, text, start, retracted
            FROM passages JOIN documents USING (document) WHERE passage = ?
        """
        ((id_, title, url, text, start, retracted),) = self._all(query, passage)
        highlights = within(marks, 0, len(text))
        return Evidence(
            id_, title, url, text, start, highlights, (), negated, hedged, bool(retracted)
        )

    def _all(self, query: str, *values: object) -> list[Any]:
        return self._database.execute(query, values).fetchall()

    def _count(self, query: str, *values: object) -> int:
        return self._all(f"SELECT count(*) FROM ({query})", *values)[0][0]


def _limit(page: int, size: int) -> str:
    return f"LIMIT {size:d} OFFSET {min(max(page - 1, 0) * size, LAST_ROW):d}"


def _as_plain_words(typed: str) -> str:
    """An FTS5 query in which nothing that was typed is an operator."""
    parts = re.findall(r'["“”]([^"“”]*)["“”]|([^\s"“”]+)', typed)
    phrases = [re.findall(r"[^\W_][\w\u0300-\u036f]*", quoted or word) for quoted, word in parts]
    if sum(map(len, phrases)) > MOST_QUERY_WORDS:
        raise InputError(f"A search can have {MOST_QUERY_WORDS} words at most. Use fewer.")
    return " ".join(f'"{" ".join(words)}"' for words in phrases if words)
