"""Cards, seats and seasons. A card is a string such as "TD"; arrays hold its place in `DECK`."""

import datetime
from collections import Counter
from collections.abc import Iterable

from havilering.errors import DeckError, UsageError

RANKS = "23456789TJQKA"
SUITS = "DHSC"
SUIT_NAMES = {"D": "diamond", "H": "heart", "S": "spade", "C": "club"}
SUIT_SYMBOLS = {"D": "♦", "H": "♥", "S": "♠", "C": "♣"}
DECK = tuple(rank + suit for rank in RANKS for suit in SUITS)
CARD_INDEX = {card: index for index, card in enumerate(DECK)}
SEATS = range(4)
DEFAULT_DEALER = 3
SEASONS = {"WINTER": "D", "SPRING": "H", "SUMMER": "S", "AUTUMN": "C"}
SEASON_STARTS = (((3, 20), "H"), ((6, 21), "S"), ((9, 22), "C"), ((12, 21), "D"))

Cards = tuple[str, ...]
SEAT_NUMBERS = ("seat 0", "seat 1", "seat 2", "seat 3")
COMPASS_POINTS = ("North", "East", "South", "West")  # by seat


def in_deck_order(cards: Iterable[str]) -> Cards:
    return tuple(sorted(cards, key=CARD_INDEX.__getitem__))


def in_hand_order(cards: Iterable[str]) -> Cards:
    return tuple(sorted(cards, key=lambda card: (SUITS.index(card[1]), CARD_INDEX[card])))


def parse_ranks(text: str) -> str:
    """The ranks of a smaller deck, in the order given."""
    ranks = "".join(text.upper().replace("10", "T").replace(",", " ").split())
    if not ranks or set(ranks) - set(RANKS):
        raise UsageError(f"ranks must be some of {RANKS}, not {text!r}")
    if len(set(ranks)) < len(ranks):
        raise UsageError(f"ranks {text!r} name a rank twice")
    return ranks


def deck_of(ranks: str) -> Cards:
    return DECK if ranks == RANKS else tuple(card for card in DECK if card[0] in ranks)


def ranks_of(cards: Iterable[str]) -> str:
    present = {card[0] for card in cards}
    return "".join(rank for rank in RANKS if rank in present)


def require_deck(cards: Iterable[str], deck: Cards | None) -> None:
    """Refuse cards that are not exactly `deck`; or, with no deck, that are not all different."""
    given = list(cards)
    distinct = set(given)
    if len(distinct) == len(given) and (distinct <= CARD_INDEX.keys() if deck is None else distinct == set(deck)):
        return
    counts = Counter(given)
    faults = [f"{card} appears {'twice' if n == 2 else f'{n} times'}" for card, n in counts.items() if n > 1]
    faults += [f"{card!r} is not in the deck" for card in counts if card not in (deck or DECK)]
    if missing := [card for card in deck or () if card not in counts]:
        listed = " ".join(missing[:8]) + (f" and {len(missing) - 8} more" if len(missing) > 8 else "")
        faults.append(f"{listed} {'is' if len(missing) == 1 else 'are'} missing")
    raise DeckError(" and ".join(faults[:6]))


def seasonal_suit(season: str, today: datetime.date | None = None) -> str:
    """The suit for a suit letter, a season's name, or "today"."""
    name = str(season).strip().upper()
    if name == "TODAY":
        date = today or datetime.date.today()
        started = [suit for start, suit in SEASON_STARTS if start <= (date.month, date.day)]
        return started[-1] if started else "D"
    if (suit := SEASONS.get(name, name)) not in SUIT_NAMES:
        raise UsageError(f"the season must be D, H, S, C, winter, spring, summer, autumn or today, not {season!r}")
    return suit
