"""Questions about deals, with all hands open."""

import math
import statistics

import havilering
from havilering.measuring.counters import AnalysisTally
from research import census as estimates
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
    samples, width, repeats, deals = setting.size((30_000, 2000, 6, 50), (100, 20, 2, 2))
    random_deals = havilering.deals(setting.size(500, 3), number=1)
    legal = setting.map(lambda deal: estimates.legal_games(deal, samples, deal.origin["hand"]), random_deals)
    allowing = [analysis.deal for analysis in setting.analyses(setting.size(20_000, 30)) if analysis.value == 5][:deals]

    def both(deal):
        seed = deal.origin.get("hand", 0)
        return {
            "legal": estimates.legal_games(deal, samples, seed),
            "pointless": estimates.pointless_games(deal, width, repeats, seed),
        }

    game_1, *others = setting.map(both, [published_games()[0].deal, *allowing])
    seen = [each for each in others if each["pointless"][0]]
    return {
        "samples_a_deal": samples,
        "log10_legal_games": spread(math.log10(games) for games, _ in legal),
        "branching_factor": spread(_branching(games) for games, _ in legal),
        "median_relative_error_legal": round(statistics.median(error / games for games, error in legal), 4),
        "game_1": game_1,
        "population": {"width": width, "repeats": repeats},
        "deals_that_allow_a_pointless_game": len(others),
        "of_which_no_population_met_one": len(others) - len(seen),
        "log10_pointless_games": spread(math.log10(each["pointless"][0]) for each in seen),
        "log10_pointless_share": mean_with_margin(math.log10(each["pointless"][0] / each["legal"][0]) for each in seen),
        "median_relative_error_pointless": round(
            statistics.median([each["pointless"][1] / each["pointless"][0] for each in seen] or [0]), 3
        ),
    }


def records(setting):
    """Several short searches, then a long one from the best. A record already kept is replaced only by a better."""
    found = {}
    for name, sign, (seeds, short, long) in (
        ("max-min", 1, setting.size((range(12, 20), 40, 420), ([0], 0, 0))),
        ("min-max", -1, setting.size((range(30, 40), 40, 420), ([0], 0, 0))),
    ):
        path = setting.path(f"data/records/{name}.json")

        def merit(extreme, sign=sign):
            return extreme.analysis.status == "proven", sign * extreme.analysis.bound

        tried = [havilering.extreme(name, seed=seed, seconds=short, workers=setting.workers) for seed in seeds]
        if path.exists():
            tried.append(havilering.extreme(name, start=next(havilering.read(path)), nodes=0))
        best = max(tried, key=merit)
        best = max(best, havilering.extreme(name, start=best.game, seconds=long, workers=setting.workers), key=merit)
        havilering.write(path, best)
        summary = {
            key: value
            for key, value in best.to_json().items()
            if key in ("value", "bound", "deal_status", "deal_bound")
        }
        found[name] = summary | {"seconds": len(seeds) * short + long}
    return found
