"""A trick as a word: one byte for each card, so that a row of words is also an int8 array of cards.

bits 31-24 | 23-16 |  15-8  |  7-0
    fourth | third | second | first
"""

from havilering.jit import inline, lowest_bit, without_lowest

WORD_BITS = 32


@inline
def in_word_place(card: int, place: int) -> int:
    """The word that holds only this card."""
    return card << (8 * place)


@inline
def card_in_word(word: int, place: int) -> int:
    return (word >> (8 * place)) & 255


@inline
def word_of(cards: int) -> int:
    """A set of four cards, in deck order."""
    word = 0
    for place in range(4):
        word |= in_word_place(lowest_bit(cards), place)
        cards = without_lowest(cards)
    return word
