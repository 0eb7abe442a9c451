"""Candidates whose settled passages are read once, however often documents are added."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np
from scipy.sparse import csr_array

from kbcore.arrays import Flags, Floats, Ints
from kbcore.caching import own_property
from kbcore.completion.candidates import Candidates
from kbcore.completion.learning import Signals
from kbcore.completion.memo import Memo
from kbcore.completion.sparse import binary, placed_rows
from kbcore.completion.target import Target

Value = TypeVar("Value")


class _Share(NamedTuple):
    passages: Flags
    pairs: Ints


@dataclass(frozen=True)
class GrownTarget(Target):
    first_recent: int  # the number of the first document that isn't settled
    memo: Memo  # lasts as long as the settled documents do

    def of_passages(self, name: str, work: Callable[[Target], Floats]) -> Floats:
        found = self._of_shares(name, np.ndarray, work)
        values = np.zeros(len(self.candidates.passages), dtype=found[0][1].dtype)
        for share, some in found:
            values[share.passages] = some
        return values

    def of_pairs(self, name: str, work: Callable[[Target], Signals]) -> Signals:
        signals: Signals = {}
        for share, some in self._of_shares(name, Signals, work):
            for signal, values in some.items():
                if signal not in signals:
                    signals[signal] = np.zeros(len(self.candidates), dtype=values.dtype)
                signals[signal][share.pairs] = values
        return signals

    @own_property
    def wording(self) -> csr_array:
        found = self._of_shares("wording", csr_array, lambda target: target.schema.pairs)
        first, *rest = (placed_rows(s, share.pairs, len(self.candidates)) for share, s in found)
        return binary(sum(rest, first))

    def _of_shares(
        self, name: str, type_: type[Value], work: Callable[[Target], Value]
    ) -> list[tuple[_Share, Value]]:
        settled, recent = self._shares
        found = []
        if len(settled.pairs):
            found.append((settled, self.memo.remember(name, type_, lambda: work(self._settled))))
        if len(recent.pairs):
            found.append((recent, work(self._recent)))
        return found

    @own_property
    def _shares(self) -> list[_Share]:
        pair = self.candidates.pair
        recent = self.candidates.passages["document"].to_numpy() >= self.first_recent
        return [_Share(kept, np.flatnonzero(np.bincount(pair[kept]))) for kept in (~recent, recent)]

    @own_property
    def _settled(self) -> Target:
        return self._only(self._shares[0])

    @own_property
    def _recent(self) -> Target:
        return self._only(self._shares[1])

    def _only(self, share: _Share) -> Target:
        candidates = Candidates.in_order(self.candidates.passages.filter(share.passages))
        return self.at(candidates, self.vocabulary, self.can_learn)
