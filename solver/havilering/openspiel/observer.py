"""What a player knows, as OpenSpiel's strings and tensors."""

from math import prod
from typing import TYPE_CHECKING, Any

import numpy as np
import pyspiel

from havilering.rules.cards import CARD_INDEX, SUITS, in_deck_order

if TYPE_CHECKING:
    from havilering.openspiel.game import HavileringState

_PUBLIC = {"leader": (4,), "trick": (4, 52), "played": (4, 52), "voids": (4, 4), "scores": (2,)}  # by seat
_HISTORY = {"history": (52, 52)}  # by move and card
_SCORE_SCALE = 100


class Observer:
    """`dict` has named parts of `tensor`. An information state is an observation with the whole history."""

    def __init__(self, kind: Any) -> None:
        self._kind = kind
        shapes: dict[str, tuple[int, ...]] = {"seat": (4,)}
        if kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER:
            shapes["hand"] = (52,)
        elif kind.private_info != pyspiel.PrivateInfoType.NONE:
            raise ValueError("an observer sees one player's hand, or none")
        if kind.public_info:
            shapes |= _PUBLIC | (_HISTORY if kind.perfect_recall else {})
        sizes = [prod(shape) for shape in shapes.values()]
        self.tensor = np.zeros(sum(sizes), np.float32)
        parts = np.split(self.tensor, np.cumsum(sizes)[:-1])
        self.dict = {name: part.reshape(shape) for (name, shape), part in zip(shapes.items(), parts, strict=True)}

    def _hand(self, state: "HavileringState", player: int) -> tuple[str, ...]:
        return in_deck_order(state.position.hands[player] if state.position else state.dealt[player::4])

    def set_from(self, state: "HavileringState", player: int) -> None:
        parts, position = self.dict, state.position
        self.tensor.fill(0)
        parts["seat"][player] = 1
        if "hand" in parts:
            parts["hand"][[CARD_INDEX[card] for card in self._hand(state, player)]] = 1
        if position is None or not self._kind.public_info:
            return
        view = position.view(player)
        parts["leader"][position.leader] = 1
        parts["scores"][:] = np.divide(view.scores, _SCORE_SCALE)
        for number, (leader, cards) in enumerate(view.tricks, 1):
            part = parts["trick" if number == len(view.tricks) else "played"]
            for place, card in enumerate(cards):
                part[(leader + place) % 4, CARD_INDEX[card]] = 1
        for seat, suits in enumerate(view.voids):
            parts["voids"][seat, [SUITS.index(suit) for suit in suits]] = 1
        if "history" in parts:
            for move, card in enumerate(position.line):
                parts["history"][move, CARD_INDEX[card]] = 1

    def string_from(self, state: "HavileringState", player: int) -> str:
        position = state.position
        words = [f"seat {player}"]
        if "hand" in self.dict:
            words.append(f"hand {' '.join(self._hand(state, player))}")
        if position and "history" in self.dict:
            words.append(f"played {' '.join(position.line)}")
        elif position and self._kind.public_info:
            gone = " ".join(in_deck_order(position.line))
            words.append(
                f"gone {gone}; seat {position.leader} led {' '.join(position.trick)}; scores {position.scores}"
            )
        return "; ".join(words)
