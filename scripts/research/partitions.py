"""Questions about partitions."""

import numpy as np

import havilering
from havilering.catalogue.tables import pointless_tricks
from havilering.checking.batches import card_names
from havilering.checking.checks import checked_batch
from havilering.compiled.cards import in_rank
from havilering.rules.cards import RANKS
from havilering.rules.house import STANDARD
from havilering.runtime.limits import Budget, Limits
from havilering.search.methods import NO, YES
from havilering.search.partitions.stream import PartitionSearch
from havilering.search.rebuild.backtracking import JACK_WINNERS
from havilering.search.rebuild.games import rebuild_array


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


def _effort(cards):
    """The nodes that it takes to rebuild a partition, and whether that proved it unplayable."""
    budget = Budget(Limits(nodes=5_000_000))
    (status,) = rebuild_array(cards[None], "D", JACK_WINNERS["other"], budget).statuses
    return budget.nodes, status == NO


def _climb(seed, steps):
    """Swap the suits of equal ranks, keeping each swap that leaves the partition no easier to rebuild."""
    generator, cards = np.random.default_rng(seed), havilering.partition_array(1, seed=seed)[0]
    nodes, unplayable = _effort(cards)
    for _ in range(steps):
        if unplayable:
            break
        trial = cards.copy()
        for _ in range(generator.integers(1, 3)):
            first, second = 4 * generator.integers(13) + generator.permutation(4)[:2]
            trial = np.where(trial == first, second, np.where(trial == second, first, trial)).astype(np.int8)
        if (trial % 4 == trial[:, :1] % 4).all(axis=1).any():  # a flush
            continue
        effort = _effort(trial)
        if effort[1] or effort[0] >= 0.9 * nodes:
            cards, (nodes, unplayable) = trial, effort
    return unplayable, nodes, card_names(cards)


def playable(setting):
    draws, unplayable, nodes = setting.size(3_000_000, 200), 0, 0
    ranks = setting.size("23456789TJQKA", "23456789TJ")
    for rows in np.array_split(havilering.partition_array(draws, uniform=True, seed=1, ranks=ranks), 40):
        rebuilt = rebuild_array(rows, "D", JACK_WINNERS["other"], budget := Budget())
        good = rebuilt.statuses == YES
        assert (checked_batch(rebuilt.cards[good], rebuilt.leaders[good], "D", STANDARD).totals == 5).all()
        unplayable, nodes = unplayable + int((~good).sum()), nodes + budget.nodes
    climbs, steps = setting.size((40, 3000), (1, 20))
    ends = setting.map(lambda seed: _climb(seed, steps), range(1, climbs + 1))
    is_unplayable, most_nodes, tricks = max(ends)
    return {
        "uniform_draws": draws,
        "unplayable_draws": unplayable,
        "mean_nodes": round(nodes / draws, 1),
        "climbs": climbs,
        "steps_a_climb": steps,
        "climbs_that_ended_unplayable": sum(bool(end[0]) for end in ends),
        "hardest": {"unplayable": bool(is_unplayable), "nodes": most_nodes, "tricks": tricks},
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
