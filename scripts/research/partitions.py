"""Questions about partitions."""

import json
import math
import statistics

import numpy as np

import havilering
from havilering.catalogue.tables import pointless_tricks
from havilering.compiled.cards import in_rank
from havilering.rules.cards import RANKS
from havilering.rules.house import STANDARD
from havilering.runtime.limits import Limits
from havilering.search.partitions.stream import PartitionSearch
from research.setting import ROOT


def count(setting):
    ranks = setting.size("23456789TJQKA", "58924A673")
    exact = havilering.count(ranks, workers=setting.workers)
    estimate = havilering.estimate_count(ranks, samples=setting.size(1_000_000, 2000), workers=setting.workers)
    havilering.write(setting.path("data/count.jsonl"), [exact, estimate])


def _left_by_first_fit(shuffles):
    """The mean cards of each rank that are left when first-fit, on a shuffled list, first has to turn back."""
    masks = (2 ** pointless_tricks(STANDARD, "cards", None).astype(np.int64)).sum(axis=1)
    left = np.zeros(13)
    for seed in range(shuffles):
        fitting, used = np.random.default_rng(seed).permutation(masks), 0
        while len(fitting):
            used |= fitting[0]
            fitting = fitting[fitting & used == 0]
        left += [4 - in_rank(int(used), rank).bit_count() for rank in range(13)]
    return dict(zip(RANKS, (left / shuffles).round(2).tolist(), strict=True))


def orders(setting):
    """Nodes to the first partition; None where the limit came first."""
    limit = setting.size(1_000_000, 2000)

    def nodes(options):
        search = PartitionSearch(**options)
        try:
            next(search.batches(1, Limits(nodes=limit)))
        except havilering.StoppedError:
            return None
        return search.nodes

    found = {"node_limit": limit, "seeds": "none, then 1, 2, 3 and so on"}
    found["left_when_first_stuck"] = _left_by_first_fit(setting.size(1000, 2))
    for pick in ("first", "scarcest"):
        for order in ("cards", "score", "scarcest"):
            seeds = [None, *range(1, 1 + setting.size(10, 1) * (order != "cards"))]
            found[f"{pick}/{order}"] = setting.map(
                nodes, [{"pick": pick, "order": order, "seed": seed} for seed in seeds]
            )
    return found


def games(setting):
    """The pointless games of the article's partitions; and, from uniform draws, of all pointless partitions."""

    def count_games(partition):
        return havilering.count_games(partition).count

    published = list(havilering.read(ROOT / "data/published/partitions.json"))[: setting.size(12, 0)]
    ranks = setting.size(RANKS, "2356")
    counts = setting.map(count_games, havilering.partitions(setting.size(200, 2), uniform=True, seed=1, ranks=ranks))
    mean = statistics.fmean(counts)
    error = statistics.stdev(counts) / math.sqrt(len(counts))
    partitions = int(json.loads((ROOT / "data/count.jsonl").read_text().splitlines()[0])["count"])
    return {
        "published": list(map(str, setting.map(count_games, published))),
        "uniform_draws": len(counts),
        "games_a_partition": {
            "mean": mean,
            "standard_error": error,
            "fewest": str(min(counts)),
            "most": str(max(counts)),
        },
        "pointless_games": {"estimate": mean * partitions, "standard_error": error * partitions},
    }


def totals(setting):
    lowest, highest = (havilering.extreme(name) for name in ("min-min", "max-max"))

    def occurs(total):
        try:
            return next(havilering.solve(total=total)).total == total
        except havilering.NoSolutionError:
            return False

    tried = range(lowest.value, highest.value + 1, setting.size(1, 100))
    missing = [total for total, found in zip(tried, setting.map(occurs, tried), strict=True) if not found]
    havilering.write(setting.path("data/records/max-max.json"), highest)
    return {"lowest": lowest.value, "highest": highest.value, "totals_tried": len(tried), "proven_impossible": missing}
