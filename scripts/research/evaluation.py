"""Train the duel's evaluation, and rewrite its weights.

Positions of up to 7 tricks are solved. Larger ones take too long, so they are valued by a short search over the network
itself, and valued again as it learns.
"""

import argparse
from pathlib import Path

import numpy as np

from havilering.runtime.threads import ordered_map
from havilering.search.analysis.duel import evaluation
from research.network import Network
from research.training_positions import valued_positions

_FIRST_SOLVED_NUMBER = 2000  # of the deal numbers; the benchmarks and tests use others
_FIRST_SEARCHED_NUMBER = 3000
_SOLVED_COUNTS = {2: 3, 3: 8, 4: 20, 5: 80, 6: 8, 7: 1}  # positions from each deal, by tricks left
_SEARCHED_COUNTS = {7: 12, 8: 12, 9: 12, 10: 6, 11: 4, 12: 2}
_SEARCH_DEPTH = 2
_SEARCHED_REPEATS = 3  # there are few of them, so each is drawn more often
_ROUNDS = 5
_BATCH = 512
_RATE = 0.002
_WARM_UP_STEPS = 200


def _solved(number, deals, folder, weights):
    path = folder and folder / f"{number}-{deals}.npy"
    if path and path.exists():
        return np.load(path)
    positions = valued_positions(number, deals, _SOLVED_COUNTS, weights)
    if path:
        np.save(path, positions)
    return positions


def _report(network, positions):
    sizes = np.bitwise_count(positions["hands"][:, 0])
    errors = np.abs(network.guesses(positions) - positions["value"])
    print("mean error:", ", ".join(f"{errors[sizes == size].mean():.2f} at {size} tricks" for size in np.unique(sizes)))


def fit(numbers, deals, samples, folder):
    generator = np.random.default_rng(0)
    network = Network(generator)
    untrained = network.in_whole_numbers()
    solved_numbers = range(_FIRST_SOLVED_NUMBER, _FIRST_SOLVED_NUMBER + numbers + 1)
    held_out, *solved = ordered_map(lambda number: _solved(number, deals, folder, untrained), solved_numbers, None)
    searched = []
    steps = samples // _BATCH
    for round_number, round_steps in enumerate(np.array_split(np.arange(steps), _ROUNDS)):
        if round_number:
            number = _FIRST_SEARCHED_NUMBER + round_number
            searched = [
                valued_positions(number, 2 * deals, _SEARCHED_COUNTS, network.in_whole_numbers(), _SEARCH_DEPTH)
            ]
        positions = np.concatenate(solved + searched * _SEARCHED_REPEATS)
        for step in round_steps:
            rate = _RATE * min(step / _WARM_UP_STEPS, 1 - step / steps)
            network.learn(positions.take(generator.integers(0, len(positions), _BATCH)), rate)
        _report(network, held_out)
    return network.in_whole_numbers()


if __name__ == "__main__":
    parser = argparse.ArgumentParser("scripts/fit_evaluation", description=__doc__)
    parser.add_argument("--numbers", type=int, default=25, help="how many deal numbers to train on")
    parser.add_argument("--deals", type=int, default=1000, help="of each deal number; each gives 120 positions")
    parser.add_argument("--samples", type=int, default=80_000_000, help="how many positions to draw in training")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the solved positions for the next run")
    parser.add_argument("--out", type=Path, default=Path(evaluation.__file__).with_name("weights.npz"))
    arguments = parser.parse_args()
    if arguments.keep:
        arguments.keep.mkdir(parents=True, exist_ok=True)
    weights = fit(arguments.numbers, arguments.deals, arguments.samples, arguments.keep)
    np.savez_compressed(arguments.out, **weights._asdict())
