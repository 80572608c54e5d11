"""Questions about play by bots."""

from dataclasses import replace

import numpy as np

import havilering
from havilering.bots.levels import built_in
from havilering.bots.names import REWARDS
from havilering.bots.playing import chance_key, play_games, starts_from
from havilering.measuring.counters import GameTally
from havilering.results.measures import measure_of
from havilering.rules.cards import RANKS
from havilering.rules.position import Position
from research.deals import pointless_share
from research.setting import ROOT, histogram, mean_with_margin, published_games, spread


def _spearman(first, second):
    def places(values):
        return [
            (sum(other < value for other in values) + sum(other <= value for other in values)) / 2 for value in values
        ]

    return round(float(np.corrcoef(places(first), places(second))[0, 1]), 3)


def self_play(setting):
    n, found, tallies = setting.size(10_000, 30), {}, {}
    for reward in ("competitive", "misere"):
        tally = tallies[reward] = GameTally()
        for batch in setting.games(n, reward).batches():
            tally.add(batch)
        found[reward] = spread(tally.totals.elements()) | {
            "under_20": sum(times for total, times in tally.totals.items() if total < 20),
            "totals": histogram(tally.totals.elements()),
        }
    tally = tallies["competitive"]
    found["points_by_rank"] = {
        rank: round(points, 3) for points, rank in sorted(zip(tally.points_by_rank, RANKS, strict=True), reverse=True)
    }
    found["rank_correlation_with_patterns"] = _spearman(tally.points_by_rank, tally.patterns_by_rank)
    # Both jobs take hands 1 to n of the same deal number.
    pairs = [(analysis.value, game.total) for analysis, game in zip(setting.analyses(n), setting.games(n), strict=True)]
    found["competitive_if_pointless_game_allowed"] = mean_with_margin(total for least, total in pairs if least == 5)
    found["competitive_otherwise"] = mean_with_margin(total for least, total in pairs if least > 5)
    found["competitive_by_least_total"] = {
        least: mean_with_margin(total for value, total in pairs if value == least)
        for least in sorted({pair[0] for pair in pairs})
    }
    return found


def game_1(setting):
    published = published_games()
    first, second = (game.deal for game in published[:2])
    own = set(map(frozenset, published[0].partition.tricks))
    others = [
        each
        for each in havilering.read(ROOT / "data/published/partitions.json")
        if set(map(frozenset, each.tricks)) != own
    ]
    groups = {
        f"dealer {first.dealer}": [first],
        f"dealer {second.dealer}": [replace(first, dealer=second.dealer)],
        f"the deals of the other {len(others)} partitions": [
            havilering.rebuild(partition).deal for partition in others
        ],
    }
    found = {}
    for name, deals in groups.items():
        for iterations, n in setting.size(((1000, 220), (10_000, 44)), ((10, 2),)):
            for reward in REWARDS:
                games = havilering.simulate(
                    n, deals=deals, bots=f"ismcts:{iterations}", reward=reward, workers=setting.workers
                )
                found[f"{name}, {reward}, {iterations}"] = spread(game.total for game in games)
    return found


def table_dealing(setting):
    found = {}
    for style in ("random", "whist", "manille"):
        games, deals = setting.size((10_000, 20_000) if style == "random" else (1000, 3000), (5, 5))
        bounds = [(analysis.lower, analysis.upper) for analysis in setting.analyses(deals, style=style)]
        found[style] = {
            "competitive_total": mean_with_margin(game.total for game in setting.games(games, style=style)),
            "least_total": mean_with_margin(upper for _, upper in bounds),
            "allows_a_pointless_game": pointless_share(bounds),
        }
    tables = havilering.dealing_stats(setting.size(4000, 8))
    return found | {name: tables[name] for name in ("neighbours", "suit lengths", "seats")}


def _played(deal, names, key, reward="competitive", exploration=None):
    (game,) = play_games(starts_from([Position(deal)], [key]), list(map(built_in, names)), reward, exploration)
    return game


def _lead(setting, first, second, n, **options):
    """How many points a hand `first` is ahead, with each deal played from both sides."""

    def duplicate(deal):
        key = chance_key(2, deal.origin["hand"])
        ours, theirs = (_played(deal, seats * 2, key, **options).scores for seats in ((first, second), (second, first)))
        return (ours[0] - ours[1] + theirs[1] - theirs[0]) / 2

    return mean_with_margin(setting.map(duplicate, havilering.deals(setting.size(n, 2), number=2)))


def bots(setting):
    """The round robin."""
    names = ["master", "network", "expert", "ismcts:1000", "standard", "easy", "random"]
    ranking = havilering.tournament(names, setting.size(100, 2), seed=2, workers=setting.workers)
    leads = {" over ".join(pair.bots): pair.lead.to_json() for pair in ranking.comparisons}
    return {"deals": ranking.deals, **leads, "mean leads": {name: lead.to_json() for name, lead in ranking.bots}}


def learners(setting):
    """The shipped networks beside `expert`, more exactly. Training deals its own cards, from no deal number."""
    found = {}
    for name, deals in (("network", 1500), ("master", 600)):
        comparison = havilering.compare(name, "expert", setting.size(deals, 2), seed=3, workers=setting.workers)
        found[f"{name} over expert"] = {"deals": comparison.deals, **comparison.lead.to_json()}
    return found


def dealer_edge(setting):
    """What the dealer's side gains in a hand: under the standard rules, and with no extra for the dealer's jack."""
    found = {}
    for bot, n in (("standard", 10_000), ("network", 40_000)):
        found[bot] = {"deals": setting.size(n, 2)}
        for name, rules in (("edge", havilering.Rules()), ("without_the_dealers_jack", {"J. Havel (d)": 3})):
            games = havilering.simulate(setting.size(n, 2), seed=2, bots=bot, rules=rules)
            leads = [2 * game.scores[game.dealer % 2] - game.total for game in games]
            found[bot][name] = measure_of(leads).to_json()
    return found


def tuning(setting):
    """ismcts:1000 by its exploration, in points: its lead over standard, and its totals under each reward."""
    found = {}
    for exploration in setting.size((4.0, 8.0, 16.0, 32.0), (8.0,)):
        row = {"lead_over_standard": _lead(setting, "ismcts:1000", "standard", 200, exploration=exploration)}
        for reward in REWARDS:

            def total(deal, reward=reward, exploration=exploration):
                return _played(
                    deal, ("ismcts:1000",) * 4, chance_key(3, deal.origin["hand"]), reward, exploration
                ).total

            row[reward] = mean_with_margin(setting.map(total, havilering.deals(setting.size(100, 2), number=3)))
        found[f"{exploration:g}"] = row
    return found
