"""The cards played, in order, with whichever hands are known. That is a game, or else one seat's view."""

from typing import Any

from havilering.errors import IllegalPlayError, ReadError
from havilering.formats.defaults import Defaults
from havilering.formats.json import fields
from havilering.formats.json.records import hand_from
from havilering.rules.cards import SEATS, Cards, deck_of, in_deck_order
from havilering.rules.deal import Deal, with_fourth_hand
from havilering.rules.game import NO_PLAYERS, Game
from havilering.rules.histories import cards_of, view_from
from havilering.rules.house import Rules, pack_for
from havilering.rules.house_files import rules_from
from havilering.rules.notation import in_words
from havilering.rules.position import Position
from havilering.rules.view import View

_KEYS = {"hands", "played", "dealer", "leader", "seasonal_suit", "ranks", "rules", "players"}
_KEYS_OF_A_CAPTION = {"number", "hand", "style"}  # above the hands of a deal that we printed


def is_a_play(value: dict[str, Any]) -> bool:
    return "played" in value and value.keys() <= _KEYS | _KEYS_OF_A_CAPTION | {"trick"}


def rules_with_pack(given: dict[str, Any], defaults: Defaults) -> Rules:
    rules = defaults.rules_for(rules_from(given["rules"], "rules") if "rules" in given else None)
    if "ranks" in given:
        return rules_from(rules.to_json() | {"ranks": pack_for(rules, str(given["ranks"]))}, "ranks")
    return rules


def _dealer(given: dict[str, Any], defaults: Defaults) -> int:
    dealers = {fields.seat(given["dealer"], "dealer")} if "dealer" in given else set()
    dealers |= {(fields.seat(given["leader"], "leader") + 3) % 4} if "leader" in given else set()
    if len(dealers) > 1 or "trick" in given:
        raise ReadError("the cards played start from the first trick, which the seat after the dealer leads")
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
        raise ReadError(f"the play lacks {lacking}; a game that stops short needs all four hands, or one for a view")
    if len(known) < 4:
        for seat, hand in known.items():
            view_from(seat, hand, played, dealer, suit, rules)
    shown = [tuple(cards_of(seat, (dealer + 1) % 4, played, suit, rules)) for seat in SEATS]
    dealt = {seat: hand + shown[seat] if len(hand + shown[seat]) == size else hand for seat, hand in known.items()}
    if len(dealt) == 3:
        return list(map(tuple, with_fourth_hand(dealt)))
    return [dealt.get(seat) or in_deck_order(shown[seat]) for seat in SEATS]


def play_in(value: dict[str, Any], defaults: Defaults) -> Game | View:
    fields.require_shallow(value)
    given = {key: item for key, item in value.items() if item is not None}
    rules, dealer = rules_with_pack(given, defaults), _dealer(given, defaults)
    suit = defaults.suit_for(fields.suit(given["seasonal_suit"], "seasonal_suit") if "seasonal_suit" in given else None)
    known, played = _given_hands(given.get("hands", {})), fields.cards(given.get("played", []), "played")
    if len(known) == 1 and len(played) < 4 * len(rules.ranks):
        ((seat, hand),) = known.items()
        return view_from(seat, hand, played, dealer, suit, rules)
    deal = Deal(tuple(_hands_as_dealt(known, played, dealer, suit, rules)), suit, dealer, rules=rules)
    names = fields.items(given.get("players", list(NO_PLAYERS)), "players", 4)
    return Position(deal, played).as_game(tuple(fields.text(name, "players") for name in names))
