"""Games, deals, partitions and tricks from decoded JSON."""

import math
import re
from dataclasses import replace
from itertools import chain
from typing import Any

from havilering.errors import IllegalPlayError, ReadError, UsageError, VersionError
from havilering.formats import fields
from havilering.formats.house import rules_from
from havilering.formats.source import Defaults
from havilering.results.kinds import Playable
from havilering.rules.cards import CARD_INDEX, DEFAULT_DEALER, RANKS, SUITS, Cards, deck_of, parse_ranks, require_deck
from havilering.rules.deal import ORIGIN_FIELDS, Deal, Origin, require_hands
from havilering.rules.game import NO_PLAYERS, ROWS_KEY, Game, PlayedTrick
from havilering.rules.house import Rules, category_name
from havilering.rules.notation import shortened
from havilering.rules.partition import Partition
from havilering.rules.referee import replay
from havilering.rules.tricks import Trick, score

_FORMAT = re.compile(r"havilering\.([a-z-]+)/([0-9]{1,9})")
_CHECKED_BY_SHAPE = {"hands", ROWS_KEY, "players"}
_WRAPPED = ("game", "deal")  # results such as analyses carry one of these


def playable_from(value: object, defaults: Defaults) -> Playable:
    if isinstance(record := _record_from(value, defaults), Trick):
        raise ReadError("a trick is no game, deal or partition")
    return record


def tricks_from(value: object) -> list[Cards]:
    """One trick, or a list of lists of cards."""
    if isinstance(value, list):
        return [score(fields.cards(cards, "cards")).cards for cards in value]
    if isinstance(record := _record_from(value, Defaults()), Trick):
        return [record.cards]
    raise ReadError("expected a list of tricks")


def _record_from(value: object, defaults: Defaults) -> Playable | Trick:
    if isinstance(value, list):
        fields.require_shallow(value)
        value = {"tricks": value}
    if not isinstance(value, dict):
        raise ReadError(f"expected a game, a deal or a partition, not {shortened(value)}")
    for key in value.keys() - _CHECKED_BY_SHAPE:
        if isinstance(value[key], dict | list):
            fields.require_shallow(value[key])
    kind = _kind(value)
    if kind not in ("game", "log", "deal", "partition", "trick"):
        if inner := next((value[key] for key in _WRAPPED if isinstance(value.get(key), dict)), None):
            return _record_from(inner, defaults)
        raise ReadError(f"this is a {value['format']}, which holds no game, deal or partition")
    rules = defaults.rules_for(None if value.get("rules") is None else rules_from(value["rules"], "rules"))
    if kind == "trick":
        return score(fields.cards(value.get("cards"), "cards"), rules=rules)
    if kind == "partition":
        return _partition(value, rules)
    suit = defaults.suit if value.get("seasonal_suit") is None else fields.suit(value["seasonal_suit"], "seasonal_suit")
    if kind == "deal":
        return _deal(value, suit or "D", rules)
    game = _game(value, suit or "D", rules, is_log=kind == "log")
    return _with_inferred_suit(game) if kind == "log" and suit is None else game


def _kind(value: dict[str, Any]) -> str:
    name = value.get("format")
    if isinstance(name, str) and name.strip().startswith("havilering."):
        if not (parts := _FORMAT.fullmatch(name.strip())) or not int(parts[2]):
            raise ReadError(f"unknown format {shortened(name)}")
        if int(parts[2]) > 1:
            raise VersionError(
                f"{parts[0]} is newer than this release reads (havilering.{parts[1]}/1); upgrade havilering"
            )
        return parts[1]
    if ROWS_KEY in value:
        return "game"
    if "hands" in value and "tricks" in value:
        if (version := _optional(value, "logVersion", fields.integer)) and version > 1:
            raise VersionError(f"logVersion {version} is newer than this release reads (1); upgrade havilering")
        return "log"
    if "hands" in value or "tricks" in value:
        return "deal" if "hands" in value else "partition"
    raise ReadError("this object has neither `hands` nor `tricks`, so it is no game, deal or partition")


def _optional(value: dict[str, Any], key: str, convert: Any, default: Any = None) -> Any:
    return default if value.get(key) is None else convert(value[key], key)


def _deck(value: dict[str, Any]) -> Cards:
    ranks = value.get("ranks")
    try:
        return deck_of(RANKS if ranks is None else parse_ranks(fields.text(str(ranks), "ranks")))
    except UsageError as error:
        raise ReadError(str(error)) from None


def _card_lists(value: dict[str, Any], key: str) -> tuple[Cards, ...]:
    return tuple(fields.cards(item, f"{key}[{index}]") for index, item in enumerate(fields.items(value.get(key), key)))


def _origin(value: dict[str, Any]) -> Origin:
    """These keys are ours only in our own objects."""
    origin: dict[str, int | str] = {}
    for key, kind in ORIGIN_FIELDS.items():
        if "format" in value and value.get(key) is not None:
            origin[key] = found = fields.integer(value[key], key) if kind is int else fields.text(value[key], key)
            if isinstance(found, int) and found < 1:
                raise fields.wrong(key, "1 or more", found)
    return origin


def _partition(value: dict[str, Any], rules: Rules) -> Partition:
    tricks = tuple(trick for trick in _card_lists(value, "tricks") if trick)
    if all(len(trick) == 4 for trick in tricks):
        require_deck(chain(*tricks), _deck(value))
    return Partition(tricks, rules, _optional(value, "cursor", fields.text), _optional(value, "points", fields.integer))


def _dealer(value: dict[str, Any]) -> int | None:
    return _optional(value, "dealer", fields.seat, _optional(value, "dealerIndex", fields.seat))  # type: ignore[no-any-return]


def _deal(value: dict[str, Any], suit: str, rules: Rules) -> Deal:
    dealer = _dealer(value)
    leader, trick = _optional(value, "leader", fields.seat), _optional(value, "trick", fields.cards, ())
    hands = _card_lists(value, "hands")
    return Deal(hands, suit, DEFAULT_DEALER if dealer is None else dealer, leader, trick, rules, _origin(value))


def _game(value: dict[str, Any], suit: str, rules: Rules, *, is_log: bool) -> Game:
    hands = _card_lists(value, "hands")
    if "ranks" in value or sum(map(len, hands)) != 52:
        require_hands(hands, _deck(value))
    key = "tricks" if is_log else ROWS_KEY
    rows = enumerate(fields.items(value.get(key), key))
    tricks = tuple(trick for index, row in rows if row != [] and (trick := _row(row, f"{key}[{index}]", is_log)).cards)
    if (dealer := _dealer(value)) is None:
        dealer = (tricks[0].seats[0] + 3) % 4 if tricks else DEFAULT_DEALER
    names = NO_PLAYERS if value.get("players") is None else fields.items(value["players"], "players", 4)
    players = tuple(_player(name, f"players[{seat}]") for seat, name in enumerate(names))
    total, complete = _optional(value, "total", fields.integer), _optional(value, "complete", fields.flag)
    return Game(hands, tricks, suit, dealer, players, rules, _origin(value), total, complete)


def _player(name: Any, path: str) -> str:
    return "NA" if name is None else fields.text(str(name) if isinstance(name, int | float) else name, path)


def _row(row: Any, path: str, is_log: bool) -> PlayedTrick:
    fields.items(row, path)
    categories = None
    if is_log:
        points, plays, winner = fields.items(row, path, 3)
    elif len(row) == 7:
        *plays, winner, points, categories = row
    else:
        plays, winner, points, categories = fields.items(row, path, 4)
    cards, seats = [], []
    for index, play in enumerate(fields.items(plays, f"{path}: the plays")):
        match play:
            case [str(card), 0 | 1 | 2 | 3 as seat] if card in CARD_INDEX and type(seat) is int:
                pass
            case _:
                place = f"{path}, play {index + 1}"
                card, seat = fields.items(play, place, 2)
                card, seat = fields.card(card, f"{place}: the card"), fields.seat(seat, f"{place}: the seat")
        cards.append(card)
        seats.append(seat)
    if len(cards) < 4:
        return PlayedTrick(tuple(cards), tuple(seats), None, fields.integer(points or 0, f"{path}: the score"), ())
    if categories is not None:
        names = fields.items(categories, f"{path}: the categories")
        categories = tuple(category_name(_category(name, path)) for name in names)
    winner, points = fields.seat(winner, f"{path}: the winner"), fields.integer(points, f"{path}: the score")
    return PlayedTrick(tuple(cards), tuple(seats), winner, points, categories)


def _category(name: Any, path: str) -> str:
    return fields.text(str(name) if type(name) is int else name, f"{path}: a category")


def _with_inferred_suit(game: Game) -> Game:
    """An app log names no seasonal suit, but its scores show which jack scored."""
    faults = {}  # by suit: the first trick that is wrong
    for suit in SUITS:
        try:
            replay(replace(game, seasonal_suit=suit))
        except IllegalPlayError as error:
            faults[suit] = error.trick or math.inf
    fitting = [suit for suit in SUITS if suit not in faults]
    if len(fitting) > 1:
        raise ReadError(f"the scores fit the seasonal suits {', '.join(fitting)}; say which with --season")
    if fitting:
        return replace(game, seasonal_suit=fitting[0])

    # No suit fits, so the game is wrong whichever it was. The referee will name the fault that comes latest.
    return replace(game, seasonal_suit=max(SUITS, key=faults.__getitem__))
