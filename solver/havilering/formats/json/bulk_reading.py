"""Reading games many at once, where they stand exactly as we write them."""

import json
import re
from dataclasses import replace

import numpy as np

from havilering.checking.batches import GameBatch
from havilering.checking.checks import replay_batch
from havilering.errors import HavileringError
from havilering.formats.defaults import Defaults
from havilering.formats.json.bulk_writing import game_lines
from havilering.formats.json.records import playable_from
from havilering.jit import Array
from havilering.rules.cards import DECK
from havilering.rules.game import Game

_CARD_OF_BYTES = np.full((256, 256), -1, np.int8)
_CARD_OF_BYTES[[ord(card[0]) for card in DECK], [ord(card[1]) for card in DECK]] = range(52)


def games_like(first: Game, ranks: Array, suits: Array, leaders: Array, hand_numbers: Array | None) -> GameBatch | None:
    """Games from the two bytes of each card played, with the other fields of `first`; None if any is illegal."""
    cards = _CARD_OF_BYTES[ranks, suits].reshape(-1, 13, 4)
    batch, legal = replay_batch(cards, leaders.reshape(-1, 13), first.seasonal_suit, first.rules)
    origin: dict[str, int | str | Array] = {**first.origin, **({} if hand_numbers is None else {"hand": hand_numbers})}
    return replace(batch, players=first.players, origin=origin) if legal.all() else None


def games_in_lines(lines: bytes, defaults: Defaults) -> GameBatch | None:
    """The lines as a batch, if they are legal games and byte for byte what we would write for them."""
    try:
        first = playable_from(json.loads(lines[: lines.index(b"\n")]), defaults)
    except (HavileringError, ValueError, RecursionError):
        return None
    text, count = np.frombuffer(lines, np.uint8), lines.count(b"\n")
    (plays,) = ((text[4:-3] == ord('"')) & (text[5:-2] == ord(",")) & (text[7:] == ord("]"))).nonzero()  # ["9D",0]
    if not isinstance(first, Game) or len(plays) != 52 * count:
        return None
    hands = np.array(re.findall(rb',"hand":(\d{1,18})', lines), np.int64) if "hand" in first.origin else None
    if hands is not None and (len(hands) != count or not hands.all()):
        return None
    batch = games_like(first, text[plays + 2], text[plays + 3], text[plays[::4] + 6] & 3, hands)
    return batch if batch and game_lines(batch) == lines else None
