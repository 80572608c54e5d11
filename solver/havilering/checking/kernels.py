"""The compiled checker. It shares no code and no table with any search."""

import numpy as np

from havilering.checking.tables import EXTRAS
from havilering.runtime.jit import Array, Record, inline, kernel

KNOWN_WORDS = 1024


@inline
def _combination(lookup: Record, a: int, b: int, c: int, d: int) -> int:
    a, b, c, d = min(a, b), max(a, b), min(c, d), max(c, d)
    a, c, b, d = min(a, c), max(a, c), min(b, d), max(b, d)
    b, c = min(b, c), max(b, c)
    return int(lookup.combination[lookup.colex[0, a] + lookup.colex[1, b] + lookup.colex[2, c] + lookup.colex[3, d]])


@kernel
def first_bad_partition(lookup: Record, words: Array, deck: int, known: Array) -> int:
    """The first row that is not a pointless partition of `deck`, or -1.

    A word is one trick's four bytes. `known` remembers, by a hash, words that have passed and their cards,
    because neighbouring rows share most of their tricks.
    """
    for row in range(words.shape[0]):
        cards = 0
        for column in range(words.shape[1]):
            word = np.int64(words[row, column])
            slot = word * 0x61C88647 >> 22 & KNOWN_WORDS - 1
            if word != known[2 * slot]:
                a, b, c, d = int(word & 255), int(word >> 8 & 255), int(word >> 16 & 255), int(word >> 24 & 255)
                if max(a, b, c, d) > 51 or a == b or a == c or a == d or b == c or b == d or c == d:
                    return row
                if _combination(lookup, a, b, c, d):
                    return row
                known[2 * slot], known[2 * slot + 1] = word, 1 << a | 1 << b | 1 << c | 1 << d
            cards |= known[2 * slot + 1]
        if cards != deck:
            return row
    return -1


@inline
def _winner(lookup: Record, a: int, b: int, c: int, d: int) -> int:
    suits, order = 0, 0
    for card in (a, b, c, d):
        rank = card // 4
        suits = suits * 4 + card % 4
        order = order * 4 + (a // 4 < rank) + (b // 4 < rank) + (c // 4 < rank) + (d // 4 < rank)
    return int(lookup.winner[suits, order])


@kernel
def replay_games(
    lookup: Record, cards: Array, leaders: Array, jack: int, winners: Array, labels: Array, hands: Array, legal: Array
) -> None:
    """Replay games given as cards in playing order and each trick's leader, and fill in the last four arrays.

    The hands follow from the play, so a game is legal if its cards differ, each winner leads, and no seat
    plays a suit after failing to follow it.
    """
    count = cards.shape[1]
    for game in range(cards.shape[0]):
        dealer = (int(np.int64(leaders[game, 0])) + 3) % 4
        leader, seen, refused, good = (dealer + 1) % 4, 0, 0, True
        for trick in range(count):
            row = cards[game, trick]
            led = int(np.int64(row[0])) % 4
            good &= leaders[game, trick] == leader
            for position in range(4):
                card, seat = int(np.int64(row[position])), (leader + position) % 4
                if not 0 <= card < 52 or seen >> card & 1 or refused >> (4 * seat + card % 4) & 1:
                    good = False
                    break
                seen |= 1 << card
                hands[game, seat] |= 1 << (13 * (card % 4) + card // 4)
                if card % 4 != led:
                    refused |= 1 << (4 * seat + led)
            if not good:
                break
            a, b, c, d = int(np.int64(row[0])), int(np.int64(row[1])), int(np.int64(row[2])), int(np.int64(row[3]))
            leader = (leader + _winner(lookup, a, b, c, d)) % 4
            jack_kind = (2 if leader == dealer else 1) if jack in (a, b, c, d) else 0
            winners[game, trick] = leader
            labels[game, trick] = _combination(lookup, a, b, c, d) * EXTRAS + 2 * jack_kind + (trick == count - 1)
        legal[game] = good


@kernel
def spell_hands(masks: Array, hands: Array) -> None:
    """List the cards of the masks that `replay_games` made, by suit and then by rank."""
    for game in range(masks.shape[0]):
        for seat in range(4):
            filled = 0
            for suit in range(4):
                for rank in range(13):
                    if filled < hands.shape[2]:
                        hands[game, seat, filled] = 4 * rank + suit
                        filled += masks[game, seat] >> (13 * suit + rank) & 1
