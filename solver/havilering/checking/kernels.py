"""The compiled checker. It shares no code and no table with any search, so it has layouts of its own.

A card is 4 × rank + suit. A set of cards has a bit for each. A *hand mask* has the bit 13 × suit + rank instead, so
that it lists a hand by suit. A *word* is the four bytes of a trick's cards, the first lowest.
"""

from typing import NamedTuple

import numpy as np

from havilering.checking.labels import DEALERS_JACK_WON, JACK_WON, LABELS_A_COMBINATION, LAST_TRICK
from havilering.checking.tables import Lookup
from havilering.jit import Bools, Int8s, Int16s, Int64s, UInt32s, inline, kernel

PASSED_WORDS = 1024
_NO_COMBINATION = 0  # its label


class Replay(NamedTuple):
    """Games as their cards in playing order and each trick's leader; and, after those, what the checker fills in."""

    cards: Int8s
    leaders: Int8s
    winners: Int8s
    labels: Int16s
    hand_masks: Int64s
    legal: Bools


@inline
def wide(value: int) -> int:
    """A narrow integer as a wide one, which can be shifted far."""
    return int(np.int64(value))


@inline
def only(member: int) -> int:
    return 1 << member


@inline
def holds(members: int, member: int) -> bool:
    return (members >> member) & 1 == 1


@inline
def _byte(word: int, index: int) -> int:
    return (word >> (8 * index)) & 255


@inline
def _hand_mask_bit(rank: int, suit: int) -> int:
    return 13 * suit + rank


@inline
def _combination(lookup: Lookup, a: int, b: int, c: int, d: int) -> int:
    # A sorting network, and then the trick's place among all sets of four cards.
    a, b = min(a, b), max(a, b)
    c, d = min(c, d), max(c, d)
    a, c = min(a, c), max(a, c)
    b, d = min(b, d), max(b, d)
    b, c = min(b, c), max(b, c)
    return int(lookup.combination[lookup.colex[0, a] + lookup.colex[1, b] + lookup.colex[2, c] + lookup.colex[3, d]])


@inline
def _cards_if_pointless(lookup: Lookup, word: int) -> int:
    """The word's set of cards, or 0 unless they are four different cards that score nothing."""
    a = _byte(word, 0)
    b = _byte(word, 1)
    c = _byte(word, 2)
    d = _byte(word, 3)
    if max(a, b, c, d) > 51 or a == b or a == c or a == d or b == c or b == d or c == d:
        return 0
    if lookup.points[_combination(lookup, a, b, c, d) * LABELS_A_COMBINATION] != lookup.points[_NO_COMBINATION]:
        return 0
    return only(a) | only(b) | only(c) | only(d)


@kernel("the checker")
def first_bad_partition(lookup: Lookup, words: UInt32s, deck: int, passed: Int64s) -> int:
    """The first row that is not a pointless partition of `deck`, or -1.

    Neighbouring rows share most of their tricks, so `passed` is a hash table of words that passed, with their cards.
    """
    for row in range(words.shape[0]):
        cards = 0
        for column in range(words.shape[1]):
            word = wide(words[row, column])
            slot = word * 0x61C88647 // 2**22 % PASSED_WORDS
            if word != passed[slot, 0]:
                passed[slot, 1] = _cards_if_pointless(lookup, word)
                if not passed[slot, 1]:
                    return row
                passed[slot, 0] = word
            cards |= passed[slot, 1]
        if cards != deck:
            return row
    return -1


@inline
def winning_place(lookup: Lookup, a: int, b: int, c: int, d: int) -> int:
    suits = 0
    order = 0
    for card in (a, b, c, d):
        rank = card // 4
        suits = suits * 4 + card % 4
        order = order * 4 + (a // 4 < rank) + (b // 4 < rank) + (c // 4 < rank) + (d // 4 < rank)
    return int(lookup.winner[suits, order])


@inline
def _replay_game(lookup: Lookup, replay: Replay, game: int, jack: int) -> bool:
    """The hands follow from the play. So a game is legal if its cards differ, each winner leads, and no seat plays a
    suit after failing to follow it.
    """
    tricks = replay.cards.shape[1]
    leader = wide(replay.leaders[game, 0]) % 4
    dealer = (leader + 3) % 4
    seen = 0
    not_followed = 0  # a set of 4 × seat + suit
    for trick in range(tricks):
        row = replay.cards[game, trick]
        led = wide(row[0]) % 4
        if replay.leaders[game, trick] != leader:
            return False
        for place in range(4):
            card = wide(row[place])
            seat = (leader + place) % 4
            if not 0 <= card < 52 or holds(seen, card) or holds(not_followed, 4 * seat + card % 4):
                return False
            seen |= only(card)
            replay.hand_masks[game, seat] |= only(_hand_mask_bit(card // 4, card % 4))
            if card % 4 != led:
                not_followed |= only(4 * seat + led)
        cards = (wide(row[0]), wide(row[1]), wide(row[2]), wide(row[3]))
        leader = (leader + winning_place(lookup, *cards)) % 4
        label = _combination(lookup, *cards) * LABELS_A_COMBINATION
        if jack in cards:
            label += DEALERS_JACK_WON if leader == dealer else JACK_WON
        if trick == tricks - 1:
            label += LAST_TRICK
        replay.winners[game, trick] = leader
        replay.labels[game, trick] = label
    return True


@kernel("the checker")
def replay_games(lookup: Lookup, replay: Replay, jack: int) -> None:
    for game in range(len(replay.cards)):
        replay.legal[game] = _replay_game(lookup, replay, game, jack)


@kernel("the checker")
def spell_hands(hand_masks: Int64s, hands: Int8s) -> None:
    """List each hand's cards by suit and then by rank."""
    for game in range(hand_masks.shape[0]):
        for seat in range(4):
            filled = 0
            for suit in range(4):
                for rank in range(13):
                    if filled < hands.shape[2]:
                        hands[game, seat, filled] = 4 * rank + suit
                        filled += holds(hand_masks[game, seat], _hand_mask_bit(rank, suit))  # kept or overwritten


@kernel("the checker")
def mark_splits(groups: Int8s, deck: int, is_a_split: Bools) -> None:
    """Say of each row of hands or tricks whether it holds every card of `deck`, and so each just once."""
    for row in range(len(groups)):
        seen = 0
        for group in range(groups.shape[1]):
            for place in range(groups.shape[2]):
                card = wide(groups[row, group, place])
                seen |= only(card if 0 <= card < 52 else 52)
        is_a_split[row] = seen == deck


@kernel("the checker")
def label_tricks(lookup: Lookup, tricks: Int8s, wanted: Bools, labels: Int16s) -> None:
    """Label the tricks of the wanted rows, whose cards must all differ, without Jack Havel and Last."""
    for row in range(len(tricks)):
        for trick in range(tricks.shape[1] * wanted[row]):
            cards = tricks[row, trick]
            combination = _combination(lookup, wide(cards[0]), wide(cards[1]), wide(cards[2]), wide(cards[3]))
            labels[row, trick] = combination * LABELS_A_COMBINATION


@kernel("the checker")
def have_the_same_tricks(games: Int8s, partitions: Int8s, trick_of: Int64s) -> bool:
    """Whether each game's tricks are those of its partition. `trick_of` is room for each card's trick, as a set."""
    for row in range(len(games)):
        for trick in range(partitions.shape[1]):
            cards = 0
            for place in range(4):
                cards |= only(wide(partitions[row, trick, place]))
            for place in range(4):
                trick_of[partitions[row, trick, place]] = cards
        for trick in range(games.shape[1]):
            cards = 0
            for place in range(4):
                cards |= only(wide(games[row, trick, place]))
            if trick_of[games[row, trick, 0]] != cards:
                return False
        for trick in range(partitions.shape[1]):
            for place in range(4):
                trick_of[partitions[row, trick, place]] = 0
    return True


@kernel("the checker")
def holds_just(hands: Int8s, card_sets: Int64s) -> bool:
    for game in range(len(hands)):
        for seat in range(4):
            cards = 0
            for place in range(hands.shape[2]):
                cards |= only(wide(hands[game, seat, place]))
            if cards != card_sets[game, seat]:
                return False
    return True
