"""The catalogue's tricks, in batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from havilering.base.iterators import Results
from havilering.base.notices import messages
from havilering.catalogue.conditions import checked_condition
from havilering.catalogue.database import connect, ordered_query
from havilering.errors import NoSolutionError
from havilering.jit import Array, Int8s
from havilering.rules.cards import DECK, Cards
from havilering.rules.house import STANDARD, Rules
from havilering.rules.house_files import RulesLike, as_rules
from havilering.rules.tricks import Trick

_BATCH = 16_384


@dataclass(frozen=True)
class TrickBatch:
    noun: ClassVar[str] = "trick"

    cards: Int8s  # (n, 4)
    points: Array
    kinds: Array  # each trick's place in `category_lists`
    category_lists: Sequence[Cards]
    rules: Rules

    def __len__(self) -> int:
        return len(self.cards)

    def __getitem__(self, rows: slice) -> "TrickBatch":
        return replace(self, cards=self.cards[rows], points=self.points[rows], kinds=self.kinds[rows])

    def __iter__(self) -> Iterator[Trick]:
        for (a, b, c, d), points, kind in zip(
            self.cards.tolist(), self.points.tolist(), self.kinds.tolist(), strict=True
        ):
            yield Trick((DECK[a], DECK[b], DECK[c], DECK[d]), points, self.category_lists[kind], None, self.rules)


def _batches(query: str, rules: Rules) -> Iterator[TrickBatch]:
    with connect(rules) as database:
        lists = database.execute("SELECT DISTINCT categories FROM tricks ORDER BY 1").fetchall()
        database.execute("CREATE TYPE kind AS ENUM (SELECT DISTINCT categories FROM tricks ORDER BY 1)")
        *cards, points, kinds = map(np.asarray, database.execute(query).fetchnumpy().values())
    category_lists = [tuple(filter(None, listed.split(","))) for (listed,) in lists]
    whole = TrickBatch(np.stack(cards, axis=1).astype(np.int8), points, kinds, category_lists, rules)
    if not whole:
        raise NoSolutionError("there is no such trick")
    yield from (whole[start : start + _BATCH] for start in range(0, len(whole), _BATCH))


def tricks(
    *,
    pointless: bool = False,
    where: str | None = None,
    order: str = "cards",
    seed: int | None = None,
    rules: RulesLike = STANDARD,
) -> Results[Trick]:
    """The catalogue's tricks, in the order `cards`, `score` or `scarcest`. A seed breaks ties.

    `where` is a condition on a row of the table `tricks`, in SQL. Raises NoSolutionError if no trick meets it.
    """
    rules = as_rules(rules)
    if seed is not None and order == "cards":
        messages.warning("This order has no ties, so the seed changes nothing.")
    columns = "card1, card2, card3, card4, points, enum_code(categories::kind)"
    condition = None if where is None else checked_condition(where, rules)
    return Results(_batches(ordered_query(columns, order, seed, pointless, condition), rules))
