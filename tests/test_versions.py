"""A solver or bot whose results change must say so, because stores record its version beside their rows.

When one of these fails, raise that engine's version and add the new fingerprint to samples/fingerprints.json.
"""

import hashlib
import json

import pytest

import havilering
from havilering.play.bots import LEVELS, REWARDS, built_in
from havilering.results.goals import GOALS
from havilering.search.solve import engine_version
from helpers import FREE_PAIRS, SAMPLES, balanced_ending

FINGERPRINTS = json.loads((SAMPLES / "fingerprints.json").read_text())


def require_known(engine, version, results):
    fingerprint = hashlib.sha256(json.dumps([result.to_json() for result in results]).encode()).hexdigest()[:16]
    name = f"{engine} v{version}"
    assert FINGERPRINTS.get(name) == fingerprint, f'if the version is new, add "{name}": "{fingerprint}"'


@pytest.mark.parametrize("bot", [*LEVELS, "ismcts:50"])
def test_a_bot_plays_as_its_version_did(bot):
    n = 2 if built_in(bot).playouts > 100 else 40
    games = [game for reward in REWARDS for game in havilering.simulate(n, bots=bot, reward=reward)]
    require_known(bot, built_in(bot).version, [*games, *havilering.simulate(n, bots=bot, rules=FREE_PAIRS)])


@pytest.mark.parametrize("goal", GOALS)
def test_an_analysis_answers_as_its_version_did(goal):
    deals = [*havilering.deals(40 if goal == "min" else 2, number=5), *(balanced_ending(seed, 6) for seed in range(4))]
    require_known(goal, GOALS[goal].version, [havilering.analyse(deal, goal, nodes=100_000) for deal in deals])


def test_solve_finds_the_games_that_its_version_did():
    games = [*havilering.solve(300, seed=1), *havilering.solve(20, uniform=True)]
    require_known("backtrack", engine_version("backtrack"), games)


def test_cpsat_finds_the_games_that_its_version_did():
    version = engine_version("cpsat")
    own, _, library = version.partition(" ")
    if not any(name.endswith(library) for name in FINGERPRINTS):
        pytest.skip(f"there is no fingerprint for {library}, whose version is recorded with ours ({own})")
    require_known("cpsat", version, havilering.solve(2, method="cpsat"))
