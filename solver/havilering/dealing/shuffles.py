"""Numbered deals, and the parts of dealing at a real table. docs/dealing.md specifies each draw.

Released deal numbers must always give the same cards, so nothing here may change what it draws.
"""

import datetime
import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from havilering.base.splitmix import Draws, SplitMix64, derive
from havilering.dealing.names import STYLE_NAMES
from havilering.errors import UsageError, require_choice, require_range
from havilering.rules.cards import DEFAULT_DEALER, RANKS, SEATS, Cards, deck_of, in_hand_order
from havilering.rules.game import Game
from havilering.rules.house import Rules

LAST_NUMBER = 2**32 - 1
_PACKS = {52: RANKS, 32: RANKS[5:]}
_USUAL_PACKETS = {52: (4, 4, 5), 32: (3, 2, 3)}
_USUAL_SHUFFLES = 3
_CUT_MARGIN = 3
_UNIFORMS, _STEPS = 12, 4096  # the sum of 12 uniform draws is close to normal, and needs no floating point


def new_number() -> int:
    return secrets.randbelow(LAST_NUMBER) + 1


def todays_number(date: datetime.date | None = None) -> int:
    """The deal number of a date; by default today's, by the local clock."""
    return derive("Havilering", (date or datetime.date.today()).isoformat()) % LAST_NUMBER + 1


def number_from_seed(seed: int) -> int:
    return seed if 1 <= seed <= LAST_NUMBER else derive("seed", seed) % LAST_NUMBER + 1


def shuffler(number: int, hand: int = 1) -> SplitMix64:
    """The source of all chance in one hand of one deal number. The parts of dealing draw from it."""
    require_range("the deal number", number, 1, LAST_NUMBER)
    return SplitMix64(int(number) << 32 | require_range("the hand number", hand, 1, LAST_NUMBER))


def dealer_of(hand: int) -> int:
    return (DEFAULT_DEALER + hand - 1) % 4


def fresh_pack(size: int) -> Cards:
    if size not in _PACKS:
        raise UsageError(f"the pack must be 52 or 32, not {size!r}")
    return deck_of(_PACKS[size])


def full_shuffle(pack: Sequence[str], chance: Draws) -> Cards:
    """A Fisher–Yates shuffle."""
    cards = list(pack)
    chance.shuffle(cards)
    return tuple(cards)


def collect(game: Game, by: str = "team") -> Cards:
    """The pack after a game: each `team`'s or `player`'s pile of tricks in the order won, lowest seat first."""
    piles = 2 if require_choice("collecting", by, ("team", "player")) == "team" else 4
    if not game.complete:
        raise UsageError("the tricks of an unfinished game cannot be collected")
    return tuple(
        card for trick in sorted(game.tricks, key=lambda trick: (trick.winner or 0) % piles) for card in trick.cards
    )


def middle_packet(size: int, chance: SplitMix64) -> slice:
    """A packet that starts in the first half and ends in the second, and holds neither end card."""
    half = require_range("the size of a pack to shuffle", size, 4) // 2
    start = 1 + chance.below(half - 1)
    return slice(start, half + 1 + chance.below(size - half - 1))


def to_the_back(pack: Sequence[str], packet: slice) -> Cards:
    return (*pack[: packet.start], *pack[packet.stop :], *pack[packet])


def human_shuffle(pack: Sequence[str], chance: SplitMix64, times: int = _USUAL_SHUFFLES) -> Cards:
    """Take a random packet from the middle and put it at the back, so many times."""
    for _ in range(require_range("the number of shuffles", times, 0, 10_000)):
        pack = to_the_back(pack, middle_packet(len(pack), chance))
    return tuple(pack)


def can_be_cut(size: int) -> bool:
    return size >= 2 * _CUT_MARGIN


def cut_point(size: int, chance: SplitMix64) -> int:
    """Normal around the middle, with a standard deviation of an eighth of the pack."""
    require_range("the size of a pack to cut", size, 2 * _CUT_MARGIN)
    while True:
        deviations = sum(2 * chance.below(_STEPS) + 1 - _STEPS for _ in range(_UNIFORMS))  # in 1 / (2 * _STEPS)
        point = (size * (8 * _STEPS + deviations) + 8 * _STEPS) // (16 * _STEPS)
        if _CUT_MARGIN <= point <= size - _CUT_MARGIN:
            return point


def cut(pack: Sequence[str], chance: SplitMix64) -> Cards:
    """Move the top of the pack to the back, cutting near the middle and at least 3 cards from either end."""
    return to_the_back(pack, slice(0, cut_point(len(pack), chance)))


def parse_packets(packets: str | Sequence[int], size: int) -> tuple[int, ...]:
    parts = packets.replace(",", "-").split("-") if isinstance(packets, str) else [str(part) for part in packets]
    if not all(part.strip().isdecimal() and len(part) < 9 and int(part) for part in parts):
        raise UsageError(f"packets must be like 4-4-5, not {packets!r}")
    if 4 * sum(map(int, parts)) != size:
        raise UsageError(f"packets of {'-'.join(parts)} deal {4 * sum(map(int, parts))} cards, and the pack has {size}")
    return tuple(map(int, parts))


def deal_in_packets(
    pack: Sequence[str], packets: str | Sequence[int], dealer: int = DEFAULT_DEALER
) -> tuple[Cards, ...]:
    """Four sorted hands. Each round gives one packet to every seat, starting after the dealer."""
    require_range("the dealer", dealer, 0, 3)
    order = [
        (dealer + 1 + turn) % 4 for size in parse_packets(packets, len(pack)) for turn in SEATS for _ in range(size)
    ]
    return tuple(in_hand_order(card for card, to in zip(pack, order, strict=True) if to == seat) for seat in SEATS)


def random_hands(pack: Sequence[str], chance: Draws) -> tuple[Cards, ...]:
    return deal_in_packets(full_shuffle(pack, chance), [len(pack) // 4])


def pre_deal(pack: Sequence[str], chance: SplitMix64) -> Cards:
    """A pack with a history, for a first hand: shuffled fully, dealt, sorted in each hand, and gathered up."""
    return tuple(card for hand in random_hands(pack, chance) for card in hand)


@dataclass(frozen=True)
class Style:
    name: str
    pack: Cards
    packets: tuple[int, ...]
    shuffles: int
    collect_by: str

    @classmethod
    def parse(
        cls,
        name: str,
        pack: int | Cards = 52,
        packets: str | Sequence[int] | None = None,
        shuffles: int | None = None,
        collect_by: str = "team",
    ) -> "Style":
        cards = pack if isinstance(pack, tuple) else fresh_pack(pack)
        require_choice("collecting", collect_by, ("team", "player"))
        if require_choice("the style", name, STYLE_NAMES) == "random" and (packets, shuffles, collect_by) != (
            None,
            None,
            "team",
        ):
            raise UsageError("packets, shuffles and collecting belong to the styles whist and manille")
        usual = _USUAL_PACKETS.get(len(cards), (len(cards) // 4,))
        shuffles = _USUAL_SHUFFLES * (name == "manille") if shuffles is None else shuffles
        require_range("the number of shuffles", shuffles, 0, 10_000)
        return cls(name, cards, parse_packets(usual if packets is None else packets, len(cards)), shuffles, collect_by)

    def hands(self, number: int, hand: int, dealer: int, before: Game | None) -> tuple[Cards, ...]:
        chance = shuffler(number, hand)
        if self.name == "random":
            return random_hands(self.pack, chance)
        pack = pre_deal(self.pack, chance) if before is None else collect(before, self.collect_by)
        return deal_in_packets(cut(human_shuffle(pack, chance, self.shuffles), chance), self.packets, dealer)


def pack_in_use(size: int | None, rules: Rules) -> Cards:
    """The rules' pack, or one of the given size if that agrees with them."""
    if size is None or size == 4 * len(rules.ranks) != 32:
        return deck_of(rules.ranks)
    if rules.ranks != RANKS and fresh_pack(size) != deck_of(rules.ranks):
        raise UsageError(f"the pack of {size} cards disagrees with the rules, whose ranks are {rules.ranks}")
    return fresh_pack(size)
