"""Checking partitions and games in bulk."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from havilering.checking.batches import GameBatch, PartitionBatch
from havilering.checking.kernels import PASSED_WORDS, Replay, first_bad_partition, holds_just, replay_games, spell_hands
from havilering.checking.tables import checker_tables
from havilering.errors import CheckError
from havilering.jit import Array
from havilering.rules.cards import CARD_INDEX, RANKS, deck_of
from havilering.rules.game import Game
from havilering.rules.house import Rules


def check_pointless(partitions: Array, ranks: str, rules: Rules) -> None:
    """Raise unless each row of `partitions`, shaped (n, tricks, 4), splits the deck into pointless tricks."""
    deck = sum(2 ** CARD_INDEX[card] for card in deck_of(ranks))
    words = np.ascontiguousarray(partitions).view(np.uint32).reshape(len(partitions), len(ranks))
    bad = first_bad_partition(checker_tables(rules).lookup, words, deck, np.full((PASSED_WORDS, 2), -1, np.int64))
    if bad >= 0:
        raise CheckError(f"the search made a partition that is not pointless: {partitions[bad].tolist()}")


def checked_partitions(cards: Array, cursors: list[str] | None, ranks: str, rules: Rules) -> PartitionBatch:
    check_pointless(cards, ranks, rules)
    return PartitionBatch(cards, cursors, ranks, rules)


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


def replay_like(model: Game, cards: Array, leaders: Array, numbered: Mapping[str, Array]) -> tuple[GameBatch, Array]:
    """The same for games that were read, whose other fields are the model's. `numbered` are those of their origins."""
    batch, legal = replay_batch(cards, leaders, model.seasonal_suit, model.rules, model.ranks)
    for numbers in numbered.values():
        legal &= numbers > 0
    return replace(batch, players=model.players, origin={**model.origin, **numbered}), legal


def checked_batch(cards: Array, leaders: Array, suit: str, rules: Rules, dealt: Array | None = None) -> GameBatch:
    """`dealt` has the hands that the games must come from, as sets of cards."""
    batch, legal = replay_batch(cards, leaders, suit, rules, rules.ranks)
    if not legal.all():
        raise CheckError(f"the search made an illegal game: {cards[legal.argmin()].tolist()}")
    if dealt is not None and not holds_just(batch.hands, dealt):
        raise CheckError("a bot played a card that it was not dealt")
    return batch


def as_batch(game: Game) -> GameBatch:
    """One finished game as a batch."""
    cards = np.array([[[CARD_INDEX[card] for card in trick.cards] for trick in game.tricks]])
    leaders = np.array([[trick.seats[0] for trick in game.tricks]])
    batch = checked_batch(cards, leaders, game.seasonal_suit, game.rules)
    return replace(batch, players=game.players, origin=game.origin)
