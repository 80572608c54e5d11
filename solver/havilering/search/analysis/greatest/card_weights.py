"""Weights for the cards, such that no trick scores more than those of its four cards, whenever it is played.

Their sum over the cards that are left bounds the points to come. It is far looser than the diagram's bound, but quick.
"""

from havilering.compiled.tricks import card_at
from havilering.runtime.intrinsics import each_bit
from havilering.runtime.jit import inline, kernel
from havilering.runtime.records import Record
from havilering.search.analysis.greatest.candidates import list_candidates, profit_of
from havilering.search.analysis.greatest.multipliers import start_tuning, take_step_without_diagram
from havilering.search.analysis.root import Search
from havilering.search.analysis.stakes import Stakes

_TEMPERATURES = (6.0, 3.0, 1.5, 0.75)  # in turn, under the standard rules
_STEPS_A_TEMPERATURE = 5


@inline
def _take_up_slack(root: Record, candidates: Record) -> None:
    """Set each multiplier of seat 0 so that its best candidate makes no profit."""
    lowest = -(2**30)
    for card in each_bit(root.hands[0]):
        candidates.multipliers[card] = lowest
    for index in range(candidates.count):
        candidate = candidates.items[index]
        candidates.multipliers[card_at(candidate, 0)] += max(0, profit_of(candidates, candidate))


@kernel
def weigh_cards(search: Search, level: Record, tuning: Record, stakes: Stakes, forced: int, sign: int) -> None:
    """List the root's candidates, and leave the weights as their multipliers."""
    candidates = level.candidates
    list_candidates(search.scoring, search.root, candidates, forced, sign)
    for card in range(52):
        candidates.multipliers[card] = 0
    _take_up_slack(search.root, candidates)
    for temperature in _TEMPERATURES:
        start_tuning(tuning, temperature * stakes.peak_scale)
        for _ in range(_STEPS_A_TEMPERATURE):
            take_step_without_diagram(level, tuning)
    _take_up_slack(search.root, candidates)
