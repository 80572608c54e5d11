"""The cards played, in order, with whichever hands are known. That is a game, or else one seat's view."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from havilering.errors import IllegalPlayError, ReadError
from havilering.formats.defaults import Defaults
from havilering.formats.json import fields
from havilering.formats.json.records import hand_from, origin_in, record_from
from havilering.formats.json.standings import SCORE_KEY, with_standing
from havilering.formats.sheets import SheetRow, differences, in_playing_order
from havilering.rules.cards import COMPASS_POINTS, SEATS, Cards, deck_of, in_deck_order
from havilering.rules.deal import ORIGIN_FIELDS, Deal, with_fourth_hand
from havilering.rules.game import GAME_FORMAT, NO_PLAYERS, Game, PlayedTrick
from havilering.rules.histories import cards_of, view_from
from havilering.rules.house import Rules, pack_for
from havilering.rules.house_files import rules_from
from havilering.rules.notation import in_words
from havilering.rules.position import Position, finished_trick
from havilering.rules.seats import seat_names
from havilering.rules.standing import STANDING_KEYS
from havilering.rules.view import View

_KEYS = {"hands", "played", "dealer", "leader", "trick", "seasonal_suit", "ranks", "rules", "players"}
_MOST_TOLD = 5  # differences of one sheet
AS_AN_ENDING = "is an ending"  # a key: the hands are what was left when the cards played began


def is_a_play(value: dict[str, Any]) -> bool:
    return "played" in value and value.keys() <= {*_KEYS, *ORIGIN_FIELDS, *STANDING_KEYS, SCORE_KEY, AS_AN_ENDING}


def rules_with_pack(given: dict[str, Any], defaults: Defaults) -> Rules:
    rules = defaults.rules_for(rules_from(given["rules"], "rules") if "rules" in given else None)
    if "ranks" in given:
        return rules_from(rules.to_json() | {"ranks": pack_for(rules, str(given["ranks"]))}, "ranks")
    return rules


def _dealer(given: dict[str, Any], rows: list[SheetRow], defaults: Defaults) -> int:
    """The dealer and the first leader each give the other."""
    dealers = {fields.seat(given["dealer"], "dealer")} if "dealer" in given else set()
    dealers |= {(fields.seat(given["leader"], "leader") + 3) % 4} if "leader" in given else set()
    if len(dealers) > 1 or "trick" in given:
        raise ReadError("the cards played start from the first trick, which the seat after the dealer leads")
    if not dealers and rows and rows[0].leader is not None:
        return (rows[0].leader + 3) % 4
    if not dealers and any(row.seats for row in rows):
        raise ReadError(
            "the seats' cards cannot be put in order without the dealer or the first leader; name the dealer"
        )
    return defaults.dealer_for(min(dealers, default=None))


def _given_hands(given: object) -> dict[int, Cards]:
    by_name = given if isinstance(given, dict) else dict(enumerate(fields.items(given, "hands")))
    return {fields.seat(name, "a key of hands"): hand_from(hand, f"hands[{name}]") for name, hand in by_name.items()}


def _require_each_card_once(played: Cards, pack: Cards) -> None:
    for index, card in enumerate(played):
        if card not in pack:
            raise IllegalPlayError(f"{card} cannot have been played: it is not in the pack", index // 4 + 1)
        if (first := played.index(card)) < index:
            reason = f"it was played before, in trick {first // 4 + 1}"
            raise IllegalPlayError(f"{card} cannot have been played: {reason}", index // 4 + 1)


def _hands_as_dealt(known: dict[int, Cards], played: Cards, dealer: int, suit: str, rules: Rules) -> list[Cards]:
    """A hand may be given as it was dealt, as it is now, or, once all its cards are played, not at all."""
    pack, size = deck_of(rules.ranks), len(rules.ranks)
    _require_each_card_once(played, pack)
    if len(known) < 3 and len(played) < len(pack):
        unplayed = [card for card in pack if card not in played]
        lacking = in_words(unplayed) if len(unplayed) <= 4 else f"{len(unplayed)} cards"
        next_card = (*played, unplayed[0])
        to_play = next(
            seat for seat in SEATS if unplayed[0] in cards_of(seat, (dealer + 1) % 4, next_card, suit, rules)
        )
        raise ReadError(
            f"the play lacks {lacking}; a game that stops short needs all four hands, "
            f"or for advice that of {COMPASS_POINTS[to_play]}, whose turn it is"
        )
    if len(known) < 4:
        for seat, hand in known.items():
            view_from(seat, hand, played, dealer, suit, rules)
    shown = [tuple(cards_of(seat, (dealer + 1) % 4, played, suit, rules)) for seat in SEATS]
    dealt = {seat: hand + shown[seat] if len(hand + shown[seat]) == size else hand for seat, hand in known.items()}
    if len(dealt) == 3:
        return list(map(tuple, with_fourth_hand(dealt)))
    return [dealt.get(seat) or in_deck_order(shown[seat]) for seat in SEATS]


@contextmanager
def _at_the_line_of_the_card(played: list[tuple[str, int]]) -> Iterator[None]:
    """An illegal play names its trick, and mostly its card."""
    try:
        yield
    except IllegalPlayError as error:
        if error.trick and (trick := played[4 * error.trick - 4 : 4 * error.trick]):
            error.line = next((line for card, line in trick if card in str(error)), trick[0][1])
        raise


def _tricks_of(record: Game | View | Position) -> list[PlayedTrick]:
    """Those that are finished."""
    if not isinstance(record, View):
        return [trick for trick in record.tricks if len(trick.cards) == 4]
    setting = record.dealer, record.seasonal_suit
    return [
        finished_trick(cards, leader, *setting, number == len(record.rules.ranks), record.rules)
        for number, (leader, cards) in enumerate(record.tricks[:-1], 1)
    ]


def _game_or_view(given: dict[str, Any], played: Cards, dealer: int, suit: str, defaults: Defaults) -> Game | View:
    rules, known = rules_with_pack(given, defaults), _given_hands(given.get("hands", {}))
    if len(known) == 1 and len(played) < 4 * len(rules.ranks):
        ((seat, hand),) = known.items()
        return view_from(seat, hand, played, dealer, suit, rules)
    hands = tuple(_hands_as_dealt(known, played, dealer, suit, rules))
    if len(known) == 4:  # then, as in JSON, `ranks` only says what the hands show
        rules = rules_with_pack({key: item for key, item in given.items() if key != "ranks"}, defaults)
    deal = Deal(hands, suit, dealer, rules=rules, origin=origin_in({"format": GAME_FORMAT, **given}))
    names = fields.items(given.get("players", list(NO_PLAYERS)), "players", 4)
    return Position(deal, played).as_game(tuple(fields.text(name, "players") for name in names))


def _ending_after(given: dict[str, Any], rows: list[SheetRow], defaults: Defaults) -> Deal:
    start = record_from({key: item for key, item in given.items() if key not in ("played", AS_AN_ENDING)}, defaults)
    assert isinstance(start, Deal)
    if start.trick:
        raise ReadError("the cards of this trick are given twice, as Trick and as Play")
    played = in_playing_order(rows, start.first_seat, start.seasonal_suit, start.rules)
    with _at_the_line_of_the_card(played):
        position = Position(start, [card for card, _ in played])
    if position.finished:
        defaults.tell("its play is legal, but leaves no cards, so the ending is read as it stands before that")
    return start if position.finished else position.as_deal()


def _rows_in(played: object) -> list[SheetRow]:
    if isinstance(played, list) and all(isinstance(row, SheetRow) for row in played):
        return played
    return [SheetRow(0, fields.cards(played, "played"))]


def play_in(value: dict[str, Any], defaults: Defaults) -> Game | View | Deal:
    """What a sheet says beside its cards is told of where it is wrong, and kept for `verify`."""
    fields.require_shallow(value)
    given = {key: item for key, item in value.items() if item is not None}
    rows = _rows_in(given.get("played", []))
    if given.get(AS_AN_ENDING):
        return _ending_after(given, rows, defaults)
    rules, dealer = rules_with_pack(given, defaults), _dealer(given, rows, defaults)
    suit = defaults.suit_for(fields.suit(given["seasonal_suit"], "seasonal_suit") if "seasonal_suit" in given else None)
    played = in_playing_order(rows, (dealer + 1) % 4, suit, rules)
    with _at_the_line_of_the_card(played):
        record = _game_or_view(given, tuple(card for card, _ in played), dealer, suit, defaults)
    record = with_standing(record, given, defaults)
    seats = seat_names(record.players if isinstance(record, Game) else given.get("players", ()), COMPASS_POINTS)
    faults = differences(rows, _tricks_of(record), (dealer + 1) % 4, record.match_scores or (0, 0), seats)
    first_told = 1 if defaults.is_for_verdicts else 0  # a verdict names the first itself
    for fault in faults[first_told:_MOST_TOLD]:
        defaults.tell(fault)
    if isinstance(record, View):
        return record
    is_a_persons = any(row.line for row in rows) and all(row.categories is None for row in rows)  # we print those
    return replace(record, is_from_a_sheet=is_a_persons, misstatement=faults[0] if faults else None)
