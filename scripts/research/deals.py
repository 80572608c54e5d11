"""Questions about deals, with all hands open."""

import math
import statistics
import time
from functools import partial

import havilering
from havilering.measuring.counters import AnalysisTally
from havilering.results.goals import goal_named
from havilering.rules.house_files import as_rules
from havilering.search.extremes.starts import scanned_deals
from research.setting import histogram, mean_with_margin, published_games, share, spread


def published(setting):
    def bounds(question):
        analysis = havilering.analyse(*question, nodes=setting.size(None, 200))
        return [analysis.lower, analysis.upper]

    games = published_games()
    found = iter(setting.map(bounds, [(game, goal) for game in games for goal in ("min", "max")]))
    return {
        f"game {number}": {"played": game.total, "least": next(found), "greatest": next(found)}
        for number, game in enumerate(games, 1)
    }


def pointless_share(bounds):
    """`undecided` deals were stopped with a pointless game neither found nor ruled out."""
    undecided = sum(lower == 5 < upper for lower, upper in bounds)
    return share(sum(upper == 5 for _, upper in bounds), len(bounds)) | {"undecided": undecided}


def surveys(setting):
    found = {}
    for goal, n in zip(("min", "max"), setting.size((20_000, 200), (30, 2)), strict=True):
        tally, rows = AnalysisTally(goal), []
        for analysis in setting.analyses(n, goal):
            tally.add(analysis)
            rows.append((analysis.value, analysis.lower, analysis.upper, _has_void(analysis.deal)))
        found[goal] = spread(row[0] for row in rows) | {
            "proven": histogram(tally.proven.elements()),
            "stopped_at": histogram(value for value, lower, upper, _ in rows if lower < upper),
            "gaps": histogram(upper - lower for _, lower, upper, _ in rows),
            "median_gap_share": round(statistics.median((upper - lower) / value for value, lower, upper, _ in rows), 4),
            "mean_bound": round(statistics.fmean(row[1 if goal == "min" else 2] for row in rows), 3),
        }
        if goal == "min":
            found["allows_a_pointless_game"] = pointless_share([row[1:3] for row in rows])
            found["has_a_void"] = share(sum(row[3] for row in rows), n)
    return found


def _has_void(deal):
    return any(len({card[1] for card in hand}) < 4 for hand in deal.hands)


def _branching(games):
    return (games / math.factorial(13)) ** (1 / 39)


def census(setting):
    def counted(deal, samples):
        found = havilering.count_deal(
            deal, samples=setting.size(samples, 100), seed=deal.origin.get("hand", 0), workers=1
        )
        errors = found.standard_errors
        return {"legal": (found.games, errors.games), "pointless": (found.pointless, errors.pointless)}

    samples = 100_000
    random_deals = havilering.deals(setting.size(500, 3), number=1)
    legal = setting.map(lambda deal: counted(deal, samples)["legal"], random_deals)
    surveyed = havilering.survey(setting.size(1000, 30), workers=setting.workers)
    allowing = [analysis.deal for analysis in surveyed if analysis.value == 5][: setting.size(50, 2)]
    others = setting.map(lambda deal: counted(deal, 5 * samples), allowing)
    game_1 = counted(published_games()[0].deal, 20 * samples)
    seen = [each for each in others if each["pointless"][0]]
    return {
        "samples_a_deal": samples,
        "log10_legal_games": spread(math.log10(games) for games, _ in legal),
        "branching_factor": spread(_branching(games) for games, _ in legal),
        "median_relative_error_legal": round(statistics.median(error / games for games, error in legal), 4),
        "game_1": game_1,
        "deals_that_allow_a_pointless_game": len(others),
        "of_which_no_population_met_one": len(others) - len(seen),
        "log10_pointless_games": spread(math.log10(each["pointless"][0]) for each in seen),
        "log10_pointless_share": mean_with_margin(math.log10(each["pointless"][0] / each["legal"][0]) for each in seen),
        "median_relative_error_pointless": round(
            statistics.median([each["pointless"][1] / each["pointless"][0] for each in seen] or [0]), 3
        ),
    }


def _record(setting, name, sign):
    """Several searches, each from its own start, and one from the record kept. That is replaced only by a better."""
    seeds, seconds = setting.size((range(1, 6), 600), ([1], 0))
    path, started = setting.path(f"data/records/{name}.json"), time.process_time()
    rules = as_rules(setting.size(None, {"ranks": "2589JK"}))
    search = partial(havilering.extreme, name, seconds=seconds, rules=rules, workers=setting.workers)
    tried = [search(start=next(havilering.read(path)))] if path.exists() else []
    for seed in seeds:
        start, *_ = scanned_deals(goal_named(name[4:]), seed, "D", rules, setting.workers)
        tried.append(search(seed=seed, start=start))
    best = max(tried, key=lambda found: (found.analysis.status == "proven", sign * found.analysis.bound))
    havilering.write(path, best)
    return {
        **{key: best.to_json()[key] for key in ("value", "bound", "deal_status", "deal_bound")},
        "each_search": [found.analysis.bound for found in tried],
        "processor_seconds": round(time.process_time() - started),
    }


def highest_least(setting):
    return _record(setting, "max-min", 1)


def lowest_greatest(setting):
    return _record(setting, "min-max", -1)
