"""A solver or bot whose results change must say so, because stores record its version beside their rows.

When one of these fails, raise that engine's version and add the new fingerprint to samples/engines.json.
"""

import hashlib
import json
import subprocess
from dataclasses import replace

import pytest

import havilering
from havilering.bots.levels import built_in
from havilering.bots.names import REWARDS
from havilering.results.goals import GOALS
from havilering.search.pointless import engine_version
from helpers import DEAR_FLUSHES, FREE_PAIRS, ROOT, SAMPLES, balanced_ending

FINGERPRINTS = json.loads((SAMPLES / "engines.json").read_text())


def require_known(engine, version, results):
    fingerprint = hashlib.sha256(json.dumps([result.to_json() for result in results]).encode()).hexdigest()[:16]
    name = f"{engine} v{version}"
    assert FINGERPRINTS.get(name) == fingerprint, f'if the version is new, add "{name}": "{fingerprint}"'


@pytest.mark.parametrize("bot", ["random", "easy", "standard", "expert", "ismcts:50"])
def test_a_bot_plays_as_its_version_did(bot):
    n = 2 if built_in(bot).playouts > 100 else 40
    games = [game for reward in REWARDS for game in havilering.simulate(n, bots=bot, reward=reward)]
    games += havilering.simulate(n, bots=bot, rules=FREE_PAIRS)
    require_known(bot, built_in(bot).version_under(FREE_PAIRS), games)
    if bot != "random":
        dear = havilering.Rules({"15": 40, "Pair": 61, "Flush": 33, "Last": 50})
        require_known(bot, built_in(bot).version_under(dear), havilering.simulate(n, bots=bot, rules=dear))


@pytest.mark.parametrize("bot", ["network", "master:8"])
def test_a_trained_bot_plays_as_its_version_did(bot):
    """Few games, since another processor may round differently, and so break a near tie the other way."""
    require_known(bot, built_in(bot).version_under(havilering.Rules()), havilering.simulate(2, bots=bot))


@pytest.mark.parametrize("goal", GOALS)
def test_an_analysis_answers_as_its_version_did(goal):
    deals = [*havilering.deals(40 if goal == "min" else 2, number=5), *(balanced_ending(seed, 6) for seed in range(4))]
    analyses = [havilering.analyse(deal, goal, nodes=100_000) for deal in deals]
    if goal == "min":  # this one is hard enough to reach the Lagrangian search
        analyses.append(havilering.analyse(next(havilering.deals(number=5, rules=DEAR_FLUSHES)), goal, nodes=400_000))
        analyses.append(havilering.analyse(*havilering.read(SAMPLES / "dear-ending.json"), goal))
    require_known(goal, GOALS[goal].version, [replace(analysis, release=None) for analysis in analyses])


def test_solve_finds_the_games_that_its_version_did():
    games = [*havilering.solve(300, seed=1), *havilering.solve(20, uniform=True)]
    require_known("backtrack", engine_version("backtrack"), games)


def test_cpsat_finds_the_games_that_its_version_did():
    version = engine_version("cpsat")
    own, _, library = version.partition(" ")
    if not any(name.endswith(library) for name in FINGERPRINTS):
        pytest.skip(f"there is no fingerprint for {library}, whose version is recorded with ours ({own})")
    require_known("cpsat", version, havilering.solve(2, method="cpsat"))


def test_no_two_versions_share_a_fingerprint():
    """If they do, the sample does not reach what changed. Widen it."""
    assert len(set(FINGERPRINTS.values())) == len(FINGERPRINTS)


def test_no_fingerprint_was_ever_overwritten_or_dropped():
    def git(*arguments):
        return subprocess.check_output(["git", *arguments], cwd=ROOT, text=True)

    if not (ROOT / ".git").exists():
        pytest.skip("this copy has no history")
    for commit in git("rev-list", "HEAD", "--", "tests/samples/engines.json").split():
        earlier = json.loads(git("show", f"{commit}:tests/samples/engines.json"))
        assert earlier.items() <= FINGERPRINTS.items(), f"since {commit[:7]}; raise the version instead"
