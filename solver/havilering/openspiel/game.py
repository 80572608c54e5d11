"""The adapter over `Position`. Importing it registers the game.

An action is a card's index in `DECK`. First comes a chance action for each card of the pack; these deal to seats 0
to 3 in turn. A player's return is their side's lead at the end of the hand.
"""

import random
from collections.abc import Callable
from typing import Any

import pyspiel

from havilering.errors import require_range
from havilering.openspiel.observer import Observer
from havilering.rules.cards import CARD_INDEX, DECK, DEFAULT_DEALER, Cards, deck_of, in_deck_order, seasonal_suit
from havilering.rules.deal import Deal
from havilering.rules.house import STANDARD, most_for_a_trick
from havilering.rules.house_files import load_rules
from havilering.rules.position import Position

_PARAMETERS = {
    "season": "D",
    "dealer": DEFAULT_DEALER,
    "rules": "standard",
}  # OpenSpiel 1.6 cannot parse an empty value
_GAME_TYPE = pyspiel.GameType(
    short_name="havilering",
    long_name="Havilering",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=4,
    min_num_players=4,
    provides_information_state_string=True,
    provides_information_state_tensor=True,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=_PARAMETERS,
)


class HavileringGame(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, parameters: dict[str, Any] | None = None) -> None:
        given: dict[str, Any] = _PARAMETERS | (parameters or {})
        rules = STANDARD if given["rules"] in ("", "standard") else load_rules(str(given["rules"]))
        self.setting: dict[str, Any] = {
            "seasonal_suit": seasonal_suit(str(given["season"])),
            "dealer": require_range("the dealer", given["dealer"], 0, 3),
            "rules": rules,
        }
        most = float(len(rules.ranks) * max(1, most_for_a_trick(rules)))
        info = pyspiel.GameInfo(
            num_distinct_actions=52,
            max_chance_outcomes=52,
            num_players=4,
            min_utility=-most,
            max_utility=most,
            utility_sum=0.0,
            max_game_length=4 * len(rules.ranks),
        )
        super().__init__(_GAME_TYPE, info, parameters or {})

    def __reduce__(self) -> tuple[Any, ...]:
        """OpenSpiel's own pickling restores only the C++ half of a game."""
        return pyspiel_game, (dict(self.get_parameters()),)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return self.__reduce__()

    def new_initial_state(self) -> "HavileringState":
        return HavileringState(self)

    def max_chance_nodes_in_history(self) -> int:
        return 4 * len(self.setting["rules"].ranks)

    def make_py_observer(self, kind: Any = None, parameters: Any = None) -> Observer:
        if parameters:
            raise ValueError(f"the observer takes no parameters, not {parameters}")
        return Observer(kind or pyspiel.IIGObservationType(perfect_recall=False))


def pyspiel_game(parameters: dict[str, Any]) -> Any:
    """Unpickling imports this module, and so registers the game."""
    return pyspiel.load_game("havilering", parameters)


class HavileringState(pyspiel.State):  # type: ignore[misc]
    """`position` is None until every card is dealt."""

    def __init__(self, game: HavileringGame) -> None:
        super().__init__(game)
        self.setting = game.setting
        self.dealt: tuple[str, ...] = ()
        self.position: Position | None = None

    @property
    def _deck(self) -> Cards:
        return deck_of(self.setting["rules"].ranks)

    def current_player(self) -> Any:
        if self.position is None:
            return pyspiel.PlayerId.CHANCE
        return pyspiel.PlayerId.TERMINAL if self.position.finished else self.position.turn

    def is_terminal(self) -> bool:
        return self.position is not None and self.position.finished

    def chance_outcomes(self) -> list[tuple[int, float]]:
        left = [index for index, card in enumerate(DECK) if card in self._deck and card not in self.dealt]
        return [(index, 1 / len(left)) for index in left]

    def _legal_actions(self, player: int) -> list[int]:
        return sorted(CARD_INDEX[card] for card in self.position.legal_cards) if self.position else []

    def _apply_action(self, action: int) -> None:
        if self.position:
            self.position.play(DECK[action])
            return
        self.dealt += (DECK[action],)
        if len(self.dealt) == len(self._deck):
            hands = tuple(in_deck_order(self.dealt[seat::4]) for seat in range(4))
            self.position = Position(Deal(hands, **self.setting))

    def _action_to_string(self, player: int, action: int) -> str:
        return DECK[action]

    def returns(self) -> list[float]:
        even, odd = self.position.scores if self.position and self.position.finished else (0, 0)
        return [float(even - odd), float(odd - even)] * 2

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "HavileringState":
        if self.position is None:
            raise ValueError("a state can be resampled only once the cards are dealt")
        sample = self.position.view(player).sample(random.Random(sampler()))
        state: HavileringState = self.get_game().new_initial_state()
        dealt = [card for cards in zip(*sample.deal.hands, strict=True) for card in cards]
        for card in (*dealt, *sample.line):
            state.apply_action(CARD_INDEX[card])
        return state

    def __str__(self) -> str:
        return f"dealt {' '.join(self.dealt)}; played {' '.join(self.position.line if self.position else ())}"


pyspiel.register_game(_GAME_TYPE, HavileringGame)
