"""Reading rows of games many at once. A row passes only if it is legal, and says just what its replay does.

Whatever does not pass is left for the plain reader, which alone words the errors.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from havilering.checking.batches import GameBatch
from havilering.checking.checks import replay_like
from havilering.errors import HavileringError
from havilering.formats.csv.cells import Row
from havilering.formats.csv.game_rows import CARD_COLUMNS, GAME_ROWS, NUMBERED_COLUMNS, figures_of
from havilering.formats.defaults import Defaults
from havilering.formats.json.records import playable_from
from havilering.jit import Array, Bools
from havilering.rules.cards import DECK
from havilering.rules.game import Game

_DIGITS = re.compile("[0-9]{1,18}")
_CARD_OF = np.full((128, 128), -1, np.int8)  # by the codes of its two letters
_CARD_OF[[ord(card[0]) for card in DECK], [ord(card[1]) for card in DECK]] = range(len(DECK))


def _model_of(row: Row, defaults: Defaults) -> Game | None:
    """The row as the plain reader has it, if that is a whole game, spelt as we spell it, and needs no remark."""
    assumptions: list[str] = []
    with suppress(HavileringError):
        game = playable_from(GAME_ROWS.object_of(row), replace(defaults, tell=assumptions.append))
        if isinstance(game, Game) and game.complete and game.match_scores is None and not assumptions:
            spelt = [" ".join(cards) for cards in (*game.hands, game.line)]
            return game if spelt == [row[column] for column in CARD_COLUMNS] else None
    return None


def _numbers(rows: Sequence[Row], column: str) -> Array:
    """-1 stands for anything but plain digits."""
    return np.array([int(row[column]) if _DIGITS.fullmatch(row[column]) else -1 for row in rows])


def _cards(rows: Sequence[Row]) -> Array:
    """Each row's hands, and then its line. -1 stands for anything but a card with a space after it."""
    text = "".join([f"{row[column]} " for row in rows for column in CARD_COLUMNS])
    letters = np.frombuffer(text.encode("ascii", "replace"), np.uint8).reshape(len(rows), -1, 3)
    return np.where(letters[..., 2] == ord(" "), _CARD_OF[letters[..., 0], letters[..., 1]], np.int8(-1))


def _holders(hands: Array, cards: Array) -> Array:
    """The seat that holds each of a game's `cards`."""
    seats = np.zeros((len(hands), len(DECK)), np.int8)
    for seat in range(4):
        np.put_along_axis(seats, hands[:, seat], seat, axis=1)
    return np.take_along_axis(seats, cards, axis=1)


def games_in(rows: Sequence[Row], defaults: Defaults) -> tuple[GameBatch, Bools] | None:
    """Rows of one frame as a batch, and which of them pass. None if the first cannot be a model for the rest."""
    if not (model := _model_of(rows[0], defaults)):
        return None
    hands, line = np.split(_cards(rows), 2, axis=1)
    hands, tricks = hands.reshape(len(rows), 4, -1), line.reshape(len(rows), -1, 4)
    numbered = {column: _numbers(rows, column) for column in NUMBERED_COLUMNS if column in model.origin}
    batch, passed = replay_like(model, tricks, _holders(hands, tricks[..., 0]), numbered)
    passed &= (np.sort(hands) == np.sort(batch.hands)).all(axis=(1, 2))
    for column, true in figures_of(batch).items():
        passed &= _numbers(rows, column) == true
    return replace(batch, hands=hands.copy()), passed
