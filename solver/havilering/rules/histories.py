"""One seat's view, made from its own hand and the cards played, and checked."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from havilering.errors import DeckError, IllegalPlayError, UsageError, require_range
from havilering.rules.cards import SEATS, SUIT_NAMES, SUITS, Cards, deck_of, in_deck_order, require_deck, seasonal_suit
from havilering.rules.house import Rules, require_pack
from havilering.rules.house_files import as_rules
from havilering.rules.position import finished_trick
from havilering.rules.standing import ending_of, standing
from havilering.rules.tricks import winning_position
from havilering.rules.view import View

ONLOOKER = -1


def _require_room(view: View, pack_tricks: int) -> None:
    """Hall's condition: the unseen cards of any suits must fit the seats that may still hold one of those."""
    room = [0 if seat == view.seat else pack_tricks for seat in SEATS]
    for leader, cards in view.tricks:
        for place in range(len(cards)):
            room[(leader + place) % 4] -= (leader + place) % 4 != view.seat
    voids = view.voids
    for size in range(1, 5):
        for suits in combinations(SUITS, size):
            unseen = sum(card[1] in suits for card in view.unseen)
            if unseen > sum(space for space, shown in zip(room, voids, strict=True) if not shown.issuperset(suits)):
                names = " and ".join(SUIT_NAMES[suit] + "s" for suit in suits)
                raise IllegalPlayError(f"then the other hands could not hold all the {names} that are unseen")


def _after(view: View, card: str) -> View:
    """The view once the seat on turn has played a card."""
    seat, (leader, trick) = view.turn, view.tricks[-1]
    if card not in view.hand + view.unseen:
        raise IllegalPlayError("it was played before" if card[0] in view.rules.ranks else "it is not in the pack")
    if (card in view.hand) != (seat == view.seat):
        raise IllegalPlayError("that seat does not hold it" if seat == view.seat else f"seat {view.seat} holds it")
    if seat == view.seat and card not in view.legal_cards:
        raise IllegalPlayError(f"that seat holds a {SUIT_NAMES[trick[0][1]]}")
    if card[1] in view.voids[seat]:
        raise IllegalPlayError(f"that seat has failed to follow {SUIT_NAMES[card[1]]}s")

    hand, unseen = (tuple(other for other in cards if other != card) for cards in (view.hand, view.unseen))
    tricks = (*view.tricks[:-1], (leader, (*trick, card)))
    scores = list(view.scores)
    if len(trick) == 3:
        is_last = not hand and not unseen
        done = finished_trick((*trick, card), leader, view.dealer, view.seasonal_suit, is_last, view.rules)
        scores[(done.winner or 0) % 2] += done.score
        tricks += ((done.winner or 0, ()),)
    return replace(view, hand=hand, unseen=unseen, tricks=tricks, scores=(scores[0], scores[1]))


def _replayed(start: View, played: Cards) -> View:
    view = start
    for card in played:
        seat, trick = view.turn, len(view.tricks)
        try:
            view = _after(view, card)
            _require_room(view, (len(start.hand) + len(start.unseen)) // 4)
        except IllegalPlayError as error:
            raise IllegalPlayError(f"seat {seat} cannot have played {card}: {error}", trick, card) from None
    return view


def cards_of(seat: int, leader: int, played: Cards, suit: str, rules: Rules) -> list[str]:
    """Which of the cards played were this seat's, going by who won each trick."""
    own: list[str] = []
    for start in range(0, len(played), 4):
        trick = played[start : start + 4]
        own += trick[(seat - leader) % 4 :][:1]
        if len(trick) == 4:
            leader = (leader + winning_position(trick, rules, suit)) % 4
    return own


def view_from(seat: int, hand: Cards, played: Cards, dealer: int, suit: str, rules: Rules) -> View:
    """`hand` is as it was dealt, or as it is now. Raises IllegalPlayError at the first card that cannot be."""
    require_deck(hand, None)
    require_pack(hand, rules)
    size, leader = len(rules.ranks), (dealer + 1) % 4
    own = cards_of(seat, leader, played, suit, rules)
    if len(hand) not in (size, size - len(own)):
        now = f", or {size - len(own)} as it is now" if own else ""
        raise DeckError(f"seat {seat} has {len(hand)} cards; it must have {size} as it was dealt{now}")
    # A card of its own that is given twice leaves the hand short, and the replay stops at that card.
    dealt = set(hand) if len(hand) == size else {*hand, *own} & set(deck_of(rules.ranks))
    if len(dealt) < size:
        card = next(card for index, card in enumerate(own) if card in (*hand, *own[:index]) or card not in dealt)
        fault = "it is not in the pack" if card not in dealt else "it is still in the hand, or was played before"
        raise IllegalPlayError(f"seat {seat} cannot have played {card}: {fault}", played.index(card) // 4 + 1, card)
    unseen = tuple(card for card in deck_of(rules.ranks) if card not in dealt)
    return _replayed(View(seat, in_deck_order(dealt), unseen, ((leader, ()),), (0, 0), dealer, suit, rules), played)


def onlookers_view(played: Cards, dealer: int, suit: str, rules: Rules) -> View:
    """Check a play in which no hand is known. The view's seat is `ONLOOKER`, and it is of no use for advice."""
    start = View(ONLOOKER, (), deck_of(rules.ranks), (((dealer + 1) % 4, ()),), (0, 0), dealer, suit, rules)
    return _replayed(start, played)


def checked_view(view: View) -> View:
    """A view that a program may have put together itself, once its history is replayed."""
    require_range("the seat", view.seat, 0, 3)
    dealer = require_range("the dealer", view.dealer, 0, 3)
    view = replace(view, dealer=dealer, seasonal_suit=seasonal_suit(view.seasonal_suit), rules=as_rules(view.rules))
    if view.match_scores is not None:
        view = replace(view, **standing(view.match_scores, ending_of(view, view.rules), view.rules))
    if not view.tricks:
        raise UsageError("a view's tricks must end with the one in progress, even if it is empty")
    require_range("the first leader", view.tricks[0][0], 0, 3)
    played = view.line
    require_deck((*view.hand, *view.unseen, *played), None)
    require_pack((*view.hand, *view.unseen, *played), view.rules)
    replayed = _replayed(_at_the_start(view), played)
    if [first for first, _ in replayed.tricks] != [first for first, _ in view.tricks]:
        raise IllegalPlayError("the view's leaders are not the winners of its tricks")
    return replayed


def _at_the_start(view: View) -> View:
    leader = view.tricks[0][0]
    own = cards_of(view.seat, leader, view.line, view.seasonal_suit, view.rules)
    hand = in_deck_order((*view.hand, *own))
    unseen = in_deck_order({*view.unseen, *view.line} - set(own))
    if len(unseen) != 3 * len(hand):
        raise DeckError(f"seat {view.seat} was dealt {len(hand)} cards, and the other three seats {len(unseen)}")
    return replace(view, hand=hand, unseen=unseen, tricks=((leader, ()),), scores=(0, 0))


def own_turns(view: View) -> Iterator[tuple[View, str]]:
    """Each card that the seat has played, with its view just before."""
    before = _at_the_start(view)
    for card in view.line:
        if before.turn == view.seat:
            yield before, card
        before = _after(before, card)
