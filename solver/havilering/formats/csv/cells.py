"""The cells that rows of games and of analyses share."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from havilering.formats.json import fields
from havilering.rules.cards import SEATS
from havilering.rules.deal import ORIGIN_FIELDS, Deal
from havilering.rules.house import STANDARD
from havilering.rules.house_files import rules_from_json
from havilering.rules.notation import parse_cards

Row = dict[str, str]


class RowKind(NamedTuple):
    telling: set[str]  # the columns by which its header is known
    columns: Sequence[str]
    optional: Sequence[str]
    object_of: Callable[[Row], dict[str, Any]]


def integer(row: Row, column: str) -> int:
    if not (whole := re.fullmatch(r"(-?[0-9]{1,20})(?:[.,]0{1,2})?", row[column])):
        raise fields.wrong(column, "a whole number", row[column])
    return int(whole[1])


def hand_cells(hands: Sequence[Sequence[str]]) -> Row:
    return {f"hand{seat}": " ".join(hand) for seat, hand in enumerate(hands)}


def deal_in(row: Row, leader: int | None = None, trick: str = "") -> Deal:
    origin: dict[str, int | str] = {
        name: integer(row, name) if kind is int else row[name] for name, kind in ORIGIN_FIELDS.items() if row.get(name)
    }
    hands = tuple(parse_cards(row[f"hand{seat}"]) for seat in SEATS)
    rules = rules_from_json(row["rules"], "rules") if row["rules"] else STANDARD
    return Deal(hands, row["seasonal_suit"], integer(row, "dealer"), leader, parse_cards(trick), rules, origin)
