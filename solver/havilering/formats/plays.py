"""The cards played, in order, with whichever hands are known. That is a game, or else one seat's view."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from havilering.errors import IllegalPlayError, ReadError, at_line
from havilering.formats.defaults import Defaults
from havilering.formats.entries import Notice
from havilering.formats.json import fields
from havilering.formats.json.records import hand_from, origin_in, record_from
from havilering.formats.json.standings import SCORE_KEY, TypedScore, with_standing
from havilering.formats.sheets import Replay, SheetRow, in_playing_order
from havilering.rules.cards import COMPASS_POINTS, SEATS, Cards, deck_of, in_deck_order
from havilering.rules.deal import ORIGIN_FIELDS, Deal, with_fourth_hand
from havilering.rules.game import GAME_FORMAT, NO_PLAYERS, Game, PlayedTrick
from havilering.rules.histories import ONLOOKER, cards_of, onlookers_view, view_from
from havilering.rules.house import Rules, pack_for
from havilering.rules.house_files import rules_from
from havilering.rules.notation import in_words
from havilering.rules.position import Position, finished_trick
from havilering.rules.referee import Verdict, verify
from havilering.rules.seats import seat_names
from havilering.rules.standing import STANDING_KEYS, added, ending_of
from havilering.rules.view import View

_KEYS = {"hands", "played", "dealer", "leader", "trick", "seasonal_suit", "ranks", "rules", "players"}
_MAX_TOLD = 5  # differences of one sheet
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
            raise IllegalPlayError(f"{card} cannot have been played: it is not in the pack", index // 4 + 1, card)
        if (first := played.index(card)) < index:
            reason = f"it was played before, in trick {first // 4 + 1}"
            raise IllegalPlayError(f"{card} cannot have been played: {reason}", index // 4 + 1, card)


def _hands_as_dealt(known: dict[int, Cards], played: Cards, dealer: int, suit: str, rules: Rules) -> list[Cards]:
    """A hand may be given as it was dealt, as it is now, or, once all its cards are played, not at all."""
    size = len(rules.ranks)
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
            error.line = next((line for card, line in trick if card == error.card), trick[0][1])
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
    _require_each_card_once(played, deck_of(rules.ranks))
    views = [view_from(seat, hand, played, dealer, suit, rules) for seat, hand in known.items() if len(known) < 4]
    if len(known) < 3 and len(played) < 4 * len(rules.ranks):
        return views[0] if len(views) == 1 else onlookers_view(played, dealer, suit, rules)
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


class Sheet(NamedTuple):
    """A play that was read, with the first way in which its sheet differs from the replay."""

    record: Game | View | Deal
    seats: tuple[str, ...] = COMPASS_POINTS
    misstatement: str | None = None
    match_winner: int | None = None


def _with_scores_sorted(rows: list[SheetRow], given: dict[str, Any], target: int) -> list[SheetRow]:
    """Make a winning `Final score` the match's score. Where the standing is known already, that score is checked."""
    for row in rows:
        if row.is_final and len(row.sides) == 2 and max(row.sides.values()) >= target:
            row.is_of_the_match = True
            figures = row.sides[0], row.sides[1]
            given.setdefault(
                SCORE_KEY, TypedScore("Final score", figures, "seats" if row.says_whose else None, line=row.line)
            )
    if (typed := given.get(SCORE_KEY)) and given.get("match_scores") is not None:
        sides = dict(enumerate(typed.figures))
        return [*rows, SheetRow(typed.line, sides=sides, says_whose=typed.order == "seats", is_of_the_match=True)]
    return rows


def play_in(value: dict[str, Any], defaults: Defaults) -> Sheet:
    """What a sheet says beside its cards is told of where it is wrong, and kept for `verify`."""
    fields.require_shallow(value)
    given = {key: item for key, item in value.items() if item is not None}
    rows = _rows_in(given.get("played", []))
    if given.get(AS_AN_ENDING):
        return Sheet(_ending_after(given, rows, defaults))
    rules, dealer = rules_with_pack(given, defaults), _dealer(given, rows, defaults)
    suit = defaults.suit_for(fields.suit(given["seasonal_suit"], "seasonal_suit") if "seasonal_suit" in given else None)
    played = in_playing_order(rows, (dealer + 1) % 4, suit, rules)
    with _at_the_line_of_the_card(played):
        record = _game_or_view(given, tuple(card for card, _ in played), dealer, suit, defaults)
    rows = _with_scores_sorted(rows, given, fields.integer(given.get("target", rules.target), "target"))
    record = with_standing(record, given)
    seats = seat_names(record.players if isinstance(record, Game) else given.get("players", ()), COMPASS_POINTS)
    replay = Replay(_tricks_of(record), (dealer + 1) % 4, record.match_scores, ending_of(record, rules), seats)
    faults = replay.differences(rows)
    for row in rows:
        # It may be the match's score, which would change any advice.
        if (
            row.unlabelled
            and row.total is None
            and any(line == row.line for line, _ in faults)
            and not defaults.is_for_verdicts
        ):
            with at_line(row.line):
                raise ReadError(
                    f"{row.unlabelled!r} is not the points of this play; for the match's, put `Score:` before it"
                )
    first_told = 1 if defaults.is_for_verdicts else 0  # a verdict names the first itself
    for line, fault in faults[first_told:_MAX_TOLD]:
        defaults.tell(Notice(fault, line))
    misstatement = "line {}: {}".format(*faults[0]) if faults else None
    if isinstance(record, Game):
        is_a_persons = any(row.line for row in rows) and all(row.categories is None for row in rows)  # we print those
        record = replace(record, is_from_a_sheet=is_a_persons, misstatement=misstatement)
    return Sheet(record, seats, misstatement, replay.match_winner)


def verdict_on(sheet: Sheet) -> Verdict:
    """Give each side's points too. A play whose hands are not known has been checked as far as it can be."""
    record = sheet.record
    if isinstance(record, View):
        note = "its hands are not all known, so it is checked only as far as it can be"
        verdict = Verdict(True, sum(record.scores), None, "game", False, rules=record.rules, note=note)
        verdict = (
            Verdict(False, None, sheet.misstatement, "game", rules=record.rules) if sheet.misstatement else verdict
        )
    else:
        verdict = verify(record)
    if isinstance(record, Deal) or not verdict.valid:
        return verdict
    return verdict._replace(
        scores=record.scores,
        match_scores=None if record.match_scores is None else added(record.match_scores, record.scores),
        match_winner=sheet.match_winner,
        seats=sheet.seats,
        is_cut_short_by_a_win=not verdict.complete and sheet.match_winner is not None,
    )


def playable_in(sheet: Sheet) -> Game | View | Deal:
    if isinstance(view := sheet.record, View) and view.seat == ONLOOKER:
        lacking = in_words(view.unseen) if len(view.unseen) <= 4 else f"{len(view.unseen)} cards"
        raise ReadError(
            f"the play lacks {lacking}; `verify` can check it, but anything else needs all four hands, "
            f"or for advice that of {sheet.seats[view.turn]}, whose turn it is"
        )
    return sheet.record
