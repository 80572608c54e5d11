"""Games, deals, partitions and tricks from decoded JSON."""

import re
from itertools import chain
from typing import Any

from havilering.base.splitmix import derive
from havilering.errors import DeckError, ReadError, UsageError, VersionError
from havilering.formats.defaults import Defaults
from havilering.formats.foreign.app_logs import LoggedHand, is_app_log, require_readable_log, with_own_season
from havilering.formats.json import fields
from havilering.formats.json.flat_rows import is_flat_row, object_of
from havilering.formats.json.keys import require_known_keys, with_our_keys
from havilering.formats.json.standings import with_standing
from havilering.results.kinds import Playable
from havilering.rules.card_tokens import hand_in
from havilering.rules.cards import CARD_INDEX, Cards, deck_of, require_deck
from havilering.rules.deal import ORIGIN_FIELDS, Deal, Origin, require_hands
from havilering.rules.game import NO_PLAYERS, ROWS_KEY, Game, PlayedTrick
from havilering.rules.house import Rules, category_name, pack_for, require_pack
from havilering.rules.house_files import rules_from
from havilering.rules.notation import as_card, parse_trick, shortened, words
from havilering.rules.partition import Partition
from havilering.rules.position import Position

_FORMAT = re.compile(r"havilering\.([a-z_-]+)/([0-9]{1,9})")
_CHECKED_BY_SHAPE = {"hands", ROWS_KEY, "players"}
_WRAPPED = ("game", "deal")  # results such as analyses carry one of these


def playable_from(value: object, defaults: Defaults) -> Playable:
    """One record that stands alone."""
    if isinstance(record := record_from(value, defaults), LoggedHand):
        return with_own_season(record, defaults)
    return record


def tricks_from(value: object, defaults: Defaults) -> list[Cards]:
    """One trick, or a list of lists of cards."""
    if isinstance(value, list):
        return [parse_trick(fields.cards(cards, "cards")) for cards in value]
    if isinstance(value, dict) and _kind(value) == "trick":
        return [parse_trick(fields.cards(value.get("cards"), "cards"))]
    raise ReadError("expected a list of tricks")


def record_from(value: object, defaults: Defaults) -> Playable | LoggedHand:
    if isinstance(value, list):
        fields.require_shallow(value)
        are_hands = len(value) == 4 and all(isinstance(item, list) and len(item) > 4 for item in value)
        value = {"hands" if are_hands else "tricks": value}
    if not isinstance(value, dict):
        raise ReadError(f"expected a game, a deal or a partition, not {shortened(value)}")
    value = with_our_keys(object_of(value) if is_flat_row(value) else value)
    for key in value.keys() - _CHECKED_BY_SHAPE:
        if isinstance(value[key], dict | list):
            fields.require_shallow(value[key])
    kind = _kind(value)
    if kind == "trick":
        raise ReadError("a trick is no game, deal or partition")
    if kind not in ("game", "deal", "partition"):
        if inner := next((value[key] for key in _WRAPPED if isinstance(value.get(key), dict)), None):
            return record_from(inner, defaults)
        raise ReadError(f"this is a {value['format']}, which holds no game, deal or partition")
    require_known_keys(value, kind)
    rules = defaults.rules_for(_optional(value, "rules", rules_from))
    if kind == "partition":
        return _partition(value, rules)
    suit = _optional(value, "seasonal_suit", fields.suit)
    if is_app_log(value):
        require_readable_log(value)
        # A match's last hand is marked complete though it stops short.
        game = _game(value | {"complete": None}, "D", rules, defaults)
        return LoggedHand(game, None if value.get("gameID") is None else str(derive(value["gameID"])), suit)
    if kind == "deal":
        return with_standing(_deal(value, defaults.suit_for(suit), rules, defaults), value)
    return with_standing(_game(value, defaults.suit_for(suit), rules, defaults), value)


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
    if ROWS_KEY in value or is_app_log(value):
        return "game"
    if "hands" in value or "tricks" in value:
        return "deal" if "hands" in value else "partition"
    raise ReadError("this object has neither `hands` nor `tricks`, so it is no game, deal or partition")


def _optional(value: dict[str, Any], key: str, convert: Any, default: Any = None) -> Any:
    return default if value.get(key) is None else convert(value[key], key)


def _deck(value: dict[str, Any], rules: Rules) -> Cards:
    ranks = value.get("ranks")
    try:
        return deck_of(pack_for(rules, None if ranks is None else fields.text(str(ranks), "ranks")))
    except UsageError as error:
        raise ReadError(str(error)) from None


def _card_lists(value: dict[str, Any], key: str) -> tuple[Cards, ...]:
    return tuple(fields.cards(item, f"{key}[{index}]") for index, item in enumerate(fields.items(value.get(key), key)))


def origin_in(value: dict[str, Any]) -> Origin:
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
        require_pack(chain(*tricks), rules)
        require_deck(chain(*tricks), _deck(value, rules))
    return Partition(tricks, rules, _optional(value, "cursor", fields.text), _optional(value, "points", fields.integer))


def hand_from(value: object, path: str) -> Cards:
    if isinstance(value, str) and not all(map(as_card, words(value))) and (hand := hand_in(value)) is not None:
        return hand
    return fields.cards(value, path)


def _hands(value: dict[str, Any]) -> tuple[Cards, ...]:
    """A list by seat, or an object whose keys are seats."""
    given = value.get("hands")
    if isinstance(given, dict):
        by_seat = {fields.seat(name, "a key of hands"): hand for name, hand in given.items()}
        if len(by_seat) != 4 or len(given) != 4:
            raise ReadError("hands must name each of the four seats once")
        given = [by_seat[seat] for seat in range(4)]
    return tuple(hand_from(hand, f"hands[{seat}]") for seat, hand in enumerate(fields.items(given, "hands")))


def _deal(value: dict[str, Any], suit: str, rules: Rules, defaults: Defaults) -> Deal:
    dealer = defaults.dealer_for(_optional(value, "dealer", fields.seat))
    leader = _optional(value, "leader", fields.seat)
    trick = _optional(value, "trick", fields.cards, ())
    deal = Deal(_hands(value), suit, dealer, leader, trick, rules, origin_in(value))
    if strays := set(chain(*deal.hands_before_trick)) - set(_deck(value, rules)):
        raise DeckError(f"{min(strays)} is not in the deck of ranks {value['ranks']}")
    if line := _optional(value, "line", fields.cards, ()):  # the viewer saves a variation of an ending so
        Position(deal, line)
        defaults.tell("its line is legal, but the deal is read as it stands before that line")
    return deal


def _game(value: dict[str, Any], suit: str, rules: Rules, defaults: Defaults) -> Game:
    hands = _hands(value)
    if "ranks" in value or sum(map(len, hands)) != 52:
        require_pack(chain(*hands), rules)
        require_hands(hands, _deck(value, rules))
    if ROWS_KEY in value and value.get("tricks") not in (None, value[ROWS_KEY]):
        raise ReadError(f"the play is given twice, as tricks and as {ROWS_KEY}")
    key = ROWS_KEY if ROWS_KEY in value else "tricks"
    rows = [_row(row, f"{key}[{index}]") for index, row in enumerate(fields.items(value.get(key), key)) if row != []]
    tricks = tuple(trick for trick in rows if trick.cards)
    dealer = _optional(value, "dealer", fields.seat)
    if dealer is None:
        dealer = (tricks[0].seats[0] + 3) % 4 if tricks else defaults.dealer_for(None)
    if _optional(value, "leader", fields.seat) not in (None, (dealer + 1) % 4):
        raise ReadError("in a game the leader must be the seat after the dealer")
    names = NO_PLAYERS if value.get("players") is None else fields.items(value["players"], "players", 4)
    players = tuple(_player(name, f"players[{seat}]") for seat, name in enumerate(names))
    total = _optional(value, "total", fields.integer)
    complete = _optional(value, "complete", fields.flag)
    stand_ins = _optional(value, "stand_in_cards", fields.cards, ())
    return Game(
        hands, tricks, suit, dealer, players, rules, origin_in(value), total, complete, stand_in_cards=stand_ins
    )


def _player(name: Any, path: str) -> str:
    return "NA" if name is None else fields.text(str(name) if isinstance(name, int | float) else name, path)


def _row(row: Any, path: str) -> PlayedTrick:
    """Its order is told by its shape. The app puts the score first, and the article the plays."""
    fields.items(row, path)
    if not isinstance(row[0], list):
        points, plays, winner, categories = [*row, None] if len(row) == 3 else fields.items(row, path, 4)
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
