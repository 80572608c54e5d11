"""Checking deals, partitions and games in bulk."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from havilering.checking.batches import DealBatch, GameBatch, Origins, PartitionBatch
from havilering.checking.kernels import (
    PASSED_WORDS,
    Replay,
    first_bad_partition,
    have_the_same_tricks,
    holds_just,
    label_tricks,
    mark_splits,
    replay_games,
    spell_hands,
)
from havilering.checking.labels import DEALERS_JACK_WON, LABELS_A_COMBINATION
from havilering.checking.tables import checker_tables
from havilering.errors import CheckError
from havilering.jit import Array
from havilering.rules.cards import CARD_INDEX, DECK, RANKS, Cards, deck_of
from havilering.rules.game import Game
from havilering.rules.house import TRICK, Rules


def _deck_set(ranks: str) -> int:
    return sum(1 << CARD_INDEX[card] for card in deck_of(ranks))


def _own_copy(cards: Array) -> Array:
    """Kernels are compiled for one layout of array."""
    return np.require(cards, np.int8, ["C", "W"])


def are_splits(groups: Array, ranks: str) -> Array:
    """Return whether each row of hands or tricks holds just the deck of these ranks."""
    is_a_split = np.zeros(len(groups), bool)
    if groups.shape[1] * groups.shape[2] == 4 * len(ranks):
        mark_splits(_own_copy(groups), _deck_set(ranks), is_a_split)
    return is_a_split


def scored_partitions(cards: Array, cursors: Array | None, ranks: str, rules: Rules) -> tuple[PartitionBatch, Array]:
    """Score partitions, and say which of them split the deck. The rows of the others mean nothing."""
    cards = _own_copy(cards)
    is_a_split, labels = are_splits(cards, ranks), np.zeros(cards.shape[:2], np.int16)
    lookup = checker_tables(rules).lookup
    label_tricks(lookup, cards, is_a_split, labels)
    points = lookup.points[labels].sum(axis=1, dtype=np.int64) - cards.shape[1] * rules[TRICK]
    return PartitionBatch(cards, points, cursors, ranks, rules), is_a_split


def checked_deals(hands: Array, dealers: Array, suit: str, rules: Rules, ranks: str, origin: Origins) -> DealBatch:
    if not (is_a_split := are_splits(hands, ranks)).all():
        raise CheckError(f"these hands were dealt, which are not the pack: {hands[is_a_split.argmin()].tolist()}")
    return DealBatch(hands, dealers, suit, rules, origin)


def require_same_tricks(games: GameBatch, partitions: Array) -> None:
    """`partitions` has a row for each game, or one for them all."""
    given = np.broadcast_to(partitions, games.cards.shape)
    if not have_the_same_tricks(_own_copy(games.cards), _own_copy(given), np.zeros(len(DECK), np.int64)):
        raise CheckError("the search played other tricks than it was given")


def require_listed(cards: Array, listed: Array) -> None:
    """Raise unless every trick of these partitions or games is one of those listed."""
    known, found = (np.unique(np.sort(tricks, axis=-1).astype(np.int8).view(np.uint32)) for tricks in (listed, cards))
    if not np.isin(found, known, assume_unique=True).all():
        raise CheckError("the search used a trick that does not meet the condition")


def dealer_wins_jack(games: GameBatch) -> Array:
    return np.asarray((games.labels % LABELS_A_COMBINATION >= DEALERS_JACK_WON).any(axis=1))


def check_pointless(partitions: Array, ranks: str, rules: Rules) -> None:
    """Raise unless each row of `partitions`, shaped (n, tricks, 4), splits the deck into pointless tricks."""
    deck = _deck_set(ranks)
    words = np.ascontiguousarray(partitions).view(np.uint32).reshape(len(partitions), len(ranks))
    bad = first_bad_partition(checker_tables(rules).lookup, words, deck, np.full((PASSED_WORDS, 2), -1, np.int64))
    if bad >= 0:
        raise CheckError(f"the search made a partition that is not pointless: {partitions[bad].tolist()}")


def checked_partitions(cards: Array, cursors: Array | None, ranks: str, rules: Rules) -> PartitionBatch:
    check_pointless(cards, ranks, rules)
    return PartitionBatch(cards, np.zeros(len(cards), np.int64), cursors, ranks, rules)


def replay_batch(cards: Array, leaders: Array, suit: str, rules: Rules, pack: str) -> tuple[GameBatch, Array]:
    """Score games given by their play, and say which are legal. The rows of the others mean nothing."""
    count, tricks = leaders.shape
    replay = Replay(
        cards=np.array(cards, np.int8, order="C"),
        leaders=np.array(leaders, np.int8, order="C"),
        winners=np.zeros((count, tricks), np.int8),
        labels=np.zeros((count, tricks), np.int16),
        hand_masks=np.zeros((count, 4), np.int64),
        legal=np.zeros(count, bool),
    )
    lookup = checker_tables(rules, suit).lookup
    replay_games(lookup, replay, CARD_INDEX["J" + suit])
    if pack != RANKS:
        deck = sum(1 << 13 * suit + RANKS.index(rank) for suit in range(4) for rank in pack)
        replay.legal[:] &= replay.hand_masks.sum(axis=1) == deck
    hands = np.zeros((count, 4, tricks), np.int8)
    spell_hands(replay.hand_masks, hands)
    scores = lookup.points[replay.labels]
    batch = GameBatch(replay.cards, replay.leaders, replay.winners, hands, scores, suit, rules, replay.labels)
    return batch, replay.legal


def checked_batch(cards: Array, leaders: Array, suit: str, rules: Rules, dealt: Array | None = None) -> GameBatch:
    """`dealt` has the hands that the games must come from, as sets of cards."""
    batch, legal = replay_batch(cards, leaders, suit, rules, rules.ranks)
    if not legal.all():
        raise CheckError(f"the search made an illegal game: {cards[legal.argmin()].tolist()}")
    if dealt is not None and not holds_just(batch.hands, dealt):
        raise CheckError("a bot played a card that it was not dealt")
    return batch


def card_numbers(rows: Sequence[Sequence[Cards]]) -> Array:
    """Return the hands or tricks of some records as an array."""
    numbers = [CARD_INDEX[card] for groups in rows for group in groups for card in group]
    return np.array(numbers, np.int8).reshape(len(rows), len(rows[0]), -1)


def as_batch(game: Game) -> GameBatch:
    """One finished game as a batch."""
    cards = card_numbers([[trick.cards for trick in game.tricks]])
    leaders = np.array([[trick.seats[0] for trick in game.tricks]])
    batch = checked_batch(cards, leaders, game.seasonal_suit, game.rules)
    return replace(batch, players=game.players, origin=game.origin)
