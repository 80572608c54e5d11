"""Playing and measuring the candidates of one run of `tune`."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import replace

from havilering.base.splitmix import derive
from havilering.bots.players import Player, playouts_of
from havilering.measuring.findings import Findings
from havilering.measuring.hands import Hands, hands_of, joined_hands
from havilering.measuring.table import keys_for
from havilering.measuring.tally import BLOCK, Tally
from havilering.results.balances import Balance
from havilering.studies.balance.pointless import has_a_pointless_game
from havilering.studies.balance.rows import Entry, entry_for, row_of
from havilering.studies.series import Series
from havilering.studies.tuning.space import Candidate
from havilering.studies.tuning.stores import Stores

_FEWEST_TO_SEARCH = 4000  # deals, if the bots are quick
_QUICK = 25  # playouts a move


class Study:
    def __init__(self, series: Series, bot: Player, weaker: Player | None, categories: Sequence[str]) -> None:
        self._series, self._bot, self._weaker, self._categories = series, bot, weaker, categories
        self._entry = functools.cache(self._new_entry)
        self.stores = None if series.store is None else Stores(series.store)

    def _new_entry(self, candidate: Candidate) -> Entry:
        return entry_for(candidate.name, candidate.rules, self._bot, self._weaker, self._series.workers)

    def _hands(self, candidate: Candidate, series: Series) -> Iterable[Hands]:
        seatings = self._entry(candidate).seatings
        if self.stores:
            series = replace(series, store=self.stores.for_job(series.job(seatings)))
        return map(hands_of, series.games(seatings))

    def _other_deals(self, *purpose: object) -> Series:
        return replace(self._series, seed=1 + derive(*purpose, self._series.seed) % 10**9)

    def fresh_deals(self, used: int) -> Series:
        """The first are those of the seed."""
        return self._other_deals("confirming", used) if used else self._series

    def deals_to_search(self) -> int:
        is_quick = all(playouts_of(bot) <= _QUICK for bot in (self._bot, self._weaker) if bot)
        return min(2 * BLOCK - 1, max(self._series.n, _FEWEST_TO_SEARCH * is_quick))

    def play_to_choose(self, candidate: Candidate, deals: int) -> Hands:
        return joined_hands(list(self._hands(candidate, replace(self._other_deals("tuning"), n=deals))))

    def _findings_from(self, candidate: Candidate, parts: Iterable[Hands]) -> Findings:
        tally = Tally(candidate.name, candidate.rules, keys_for(self._categories))
        for hands in parts:
            tally.add(hands)
        return Findings(tally, self._entry(candidate).training)

    def measured(self, candidate: Candidate, hands: Hands) -> Findings:
        """The hands may have been played under other points."""
        return self._findings_from(candidate, [hands])

    def findings(self, candidate: Candidate, series: Series | None = None) -> Findings:
        return self._findings_from(candidate, self._hands(candidate, series or self._series))

    def row(self, candidate: Candidate, own: Findings, start: Findings, variants: int = 1) -> Balance:
        exists = has_a_pointless_game(candidate.rules, self._series.season)
        return row_of(self._entry(candidate), own, start, self._categories, exists, variants)
