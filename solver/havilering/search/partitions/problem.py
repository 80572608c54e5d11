"""What is to be split: the deck, less the pinned tricks."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

import numpy as np

from havilering.base.wording import wording
from havilering.catalogue.conditions import tricks_meeting
from havilering.catalogue.tables import Patterns, patterns, pointless_tricks
from havilering.checking.batches import PartitionBatch
from havilering.checking.checks import checked_partitions, require_listed, scored_partitions
from havilering.compiled.cards import card_set
from havilering.errors import CheckError, DeckError, NoSolutionError
from havilering.jit import Array
from havilering.rules.cards import CARD_INDEX, RANKS, Cards, deck_of, in_deck_order, ranks_of, require_deck
from havilering.rules.house import STANDARD, Rules, pack_for
from havilering.rules.notation import parse_trick
from havilering.rules.tricks import combination_categories


@functools.lru_cache(maxsize=8)
def _pointless_patterns(rules: Rules) -> Patterns:
    return patterns(rules).pointless()


@dataclass(frozen=True)
class Problem:
    ranks: str = RANKS
    pinned: tuple[Cards, ...] = ()
    rules: Rules = STANDARD
    where: str | None = None  # a condition on the tricks, in place of being pointless

    @classmethod
    def parse(
        cls, ranks: str | None, pinned: Iterable[str | Iterable[str]], rules: Rules, where: str | None = None
    ) -> "Problem":
        ranks = ranks_of(pack_for(rules, ranks))
        tricks = sorted(
            in_deck_order(parse_trick(trick)) for trick in ([pinned] if isinstance(pinned, str) else pinned)
        )
        try:
            require_deck(chain(*tricks), None)
        except DeckError as error:
            raise DeckError(f"in the pinned tricks, {error}") from None
        if strays := [card for card in chain(*tricks) if card[0] not in ranks]:
            raise DeckError(f"the pinned card {strays[0]} is not in the deck of ranks {ranks}")
        for trick in tricks:
            if where is not None:
                if not (tricks_meeting(where, rules) == [CARD_INDEX[card] for card in trick]).all(axis=1).any():
                    raise NoSolutionError(f"{' '.join(trick)} does not pass {wording().given('where', where)}")
            elif categories := combination_categories(trick, rules):
                raise NoSolutionError(
                    f"no pointless partition holds {' '.join(trick)}: it scores {', '.join(categories)}"
                )
        # With every trick pinned the last is forced anyway, and the searches always have one to place.
        return cls(ranks, tuple(tricks[: len(ranks) - 1]), rules, where)

    @property
    def free_cards(self) -> list[int]:
        taken = set(chain(*self.pinned))
        return [CARD_INDEX[card] for card in deck_of(self.ranks) if card not in taken]

    @property
    def free_set(self) -> int:
        return card_set(deck_of(self.ranks)) - card_set(chain(*self.pinned))

    @property
    def free_tricks(self) -> int:
        return len(self.ranks) - len(self.pinned)

    @property
    def counts(self) -> Array:
        """Free cards of each rank."""
        return np.bincount(np.array(self.free_cards) // 4, minlength=13)

    def options(self) -> Array:
        """Return the tricks of the free cards that may be used, in deck order."""
        listed = (
            pointless_tricks(self.rules, "cards", None)
            if self.where is None
            else tricks_meeting(self.where, self.rules)
        )
        is_free = np.isin(np.arange(len(CARD_INDEX)), self.free_cards)
        return np.asarray(listed[is_free[listed].all(axis=1)])

    def checked(self, cards: Array, cursors: Array | None = None) -> PartitionBatch:
        if self.where is None:
            return checked_partitions(cards, cursors, self.ranks, self.rules)
        batch, is_a_split = scored_partitions(cards, cursors, self.ranks, self.rules)
        if not is_a_split.all():
            raise CheckError(f"the search made tricks that are not the deck: {cards[is_a_split.argmin()].tolist()}")
        require_listed(cards, tricks_meeting(self.where, self.rules))
        return batch

    def patterns(self) -> Patterns:
        return _pointless_patterns(self.rules).within(self.counts)

    def blank_rows(self, count: int) -> Array:
        """Room for `count` partitions. Searches fill the first `free_tricks` of each; the pinned ones follow."""
        rows = np.empty((count, len(self.ranks), 4), np.int8)
        if self.pinned:
            rows[:, self.free_tricks :] = [[CARD_INDEX[card] for card in trick] for trick in self.pinned]
        return rows
