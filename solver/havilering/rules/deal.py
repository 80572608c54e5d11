"""A deal, an ending, or a position in mid-trick."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, ClassVar, Protocol

from havilering.errors import DeckError, IllegalPlayError, require_range
from havilering.rules.cards import (
    DECK,
    DEFAULT_DEALER,
    RANKS,
    SEATS,
    SUIT_NAMES,
    Cards,
    ranks_of,
    require_deck,
    seasonal_suit,
)
from havilering.rules.display import Drawable
from havilering.rules.house import STANDARD, Rules, require_pack, rules_field
from havilering.rules.house_files import as_rules
from havilering.rules.notation import card_groups
from havilering.rules.standing import InMatch, standing_fields

# Where a deal or game came from: its deal `number`, `hand` number, dealing `style`, and the bots' `reward`.
Origin = Mapping[str, int | str]
ORIGIN_FIELDS = {"number": int, "hand": int, "style": str, "reward": str}


@dataclass(frozen=True)
class Deal(Drawable, InMatch):
    """Four hands. `trick` holds the cards already played to this trick, starting with `leader`'s."""

    noun: ClassVar[str] = "deal"
    hands: tuple[Cards, ...]
    seasonal_suit: str = "D"
    dealer: int = DEFAULT_DEALER
    leader: int | None = None
    trick: Cards = ()
    rules: Rules = STANDARD
    origin: Origin = field(default_factory=dict, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "hands", card_groups("hands", self.hands))
        object.__setattr__(self, "trick", card_groups("trick", [self.trick])[0])
        object.__setattr__(self, "rules", as_rules(self.rules))
        object.__setattr__(self, "seasonal_suit", seasonal_suit(self.seasonal_suit))
        object.__setattr__(self, "dealer", require_range("the dealer", self.dealer, 0, 3))
        if self.leader is not None:
            leader = require_range("the leader", self.leader, 0, 3)
            object.__setattr__(self, "leader", None if leader == (self.dealer + 1) % 4 else leader)
        if len(self.hands) != 4:
            raise DeckError(f"there are {len(self.hands)} hands, not 4")
        if len(self.trick) > 3:
            raise DeckError(f"the trick in progress has {len(self.trick)} cards; it can have 3 at most")
        require_hands(self.hands_before_trick, None)
        require_pack(chain(*self.hands, self.trick), self.rules)
        for position, card in enumerate(self.trick):
            seat, led = (self.first_seat + position) % 4, self.trick[0][1]
            if card[1] != led and any(held[1] == led for held in self.hands[seat]):
                raise IllegalPlayError(f"this trick: seat {seat} played {card} but holds a {SUIT_NAMES[led]}")

    @property
    def first_seat(self) -> int:
        """The seat that leads, or led, this trick."""
        return (self.dealer + 1) % 4 if self.leader is None else self.leader

    @property
    def turn(self) -> int:
        return (self.first_seat + len(self.trick)) % 4

    @property
    def hands_before_trick(self) -> tuple[Cards, ...]:
        played = {(self.first_seat + position) % 4: (card,) for position, card in enumerate(self.trick)}
        return tuple(self.hands[seat] + played.get(seat, ()) for seat in SEATS)

    @property
    def tricks_left(self) -> int:
        return len(self.hands[self.turn])

    @property
    def is_whole(self) -> bool:
        """Whether a game can start here: whole ranks, nothing played, and the seat after the dealer to lead."""
        ranks = ranks_of(chain(*self.hands))
        is_a_pack = len(ranks) == self.tricks_left and self.rules.ranks in (RANKS, ranks)
        return is_a_pack and not self.trick and self.leader is None

    def to_json(self) -> dict[str, Any]:
        in_play = {
            **({"leader": self.first_seat} if self.leader is not None or self.trick else {}),
            **({"trick": list(self.trick)} if self.trick else {}),
        }
        return deal_fields(self, self.dealer, [list(hand) for hand in self.hands], **in_play) | standing_fields(self)


class DealLike(Protocol):
    """One deal, or a batch of deals that share these."""

    @property
    def seasonal_suit(self) -> str: ...
    @property
    def origin(self) -> Mapping[str, object]: ...
    @property
    def rules(self) -> Rules: ...


def deal_fields(deal: DealLike, dealer: object, hands: object, **in_play: object) -> dict[str, Any]:
    """The schema of a deal, which every writer follows. For a batch, the values are whole columns."""
    return {
        "format": "havilering.deal/1",
        "seasonal_suit": deal.seasonal_suit,
        "dealer": dealer,
        "hands": hands,
        **in_play,
        **deal.origin,
        **rules_field(deal.rules),
    }


def require_hands(hands: tuple[Cards, ...], deck: Cards | None) -> None:
    """Refuse hands that are not an even split of `deck`; or, with no deck, of some of the cards."""
    if len(hands) != 4:
        raise DeckError(f"there are {len(hands)} hands, not 4")
    sizes = [len(hand) for hand in hands]
    size = len(deck) // 4 if deck else min(13, max(sizes, key=lambda n: (sizes.count(n), n)))
    deck = DECK if size == 13 else deck
    faults = [f"seat {seat} has {sizes[seat]} cards, not {size}" for seat in SEATS if sizes[seat] != size]
    try:
        require_deck(chain(*hands), deck)
    except DeckError as error:
        faults.append(str(error))
    if faults or not size:
        raise DeckError("; ".join(faults) or "the hands are empty")


def with_fourth_hand(hands: Mapping[int, Sequence[str]]) -> list[list[str]]:
    """The hands by seat. Three hands of 13 leave the rest of the deck to the fourth."""
    absent = [seat for seat in SEATS if seat not in hands]
    if absent and (len(absent) > 1 or any(len(hand) != 13 for hand in hands.values())):
        raise DeckError(f"the hand of seat {absent[0]} is not given, and only three hands of 13 determine the fourth")
    given = list(chain(*hands.values()))
    if absent:
        require_deck(given, None)
    return [list(hands.get(seat, (card for card in DECK if card not in given))) for seat in SEATS]
