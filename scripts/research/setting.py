"""What every study is given, and the statistics that they share."""

import math
import statistics
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import havilering
from havilering.results.measures import measure_of
from havilering.runtime.threads import ordered_map
from havilering.views.drawing.plots import picture_of

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Setting:
    quick: bool
    out: Path
    stores: Path
    workers: int | None

    def size(self, full, quick):
        return quick if self.quick else full

    def path(self, name):
        (self.out / name).parent.mkdir(parents=True, exist_ok=True)
        return self.out / name

    def map(self, function, items):
        return list(ordered_map(function, items, self.workers, ahead=16))

    def save_plot(self, name, chart, with_sentence=True):
        self.path(f"docs/plots/{name}.png").write_bytes(picture_of(chart, "png", with_sentence))

    def games(self, n, reward="competitive", style="random"):
        bots = self.size("ismcts:1000", "ismcts:10")
        store = self.stores / f"{bots.replace(':', '-')}-{reward}-{style}"
        return havilering.simulate(n, bots=bots, reward=reward, style=style, store=store, workers=self.workers)

    def analyses(self, n, goal="min", style="random"):
        store = self.stores / f"{goal}-{style}{'-quick' * self.quick}"
        nodes = self.size(None, 2000)
        rules = self.size(None, {"ranks": "258J"} if goal == "max" else None)  # so that some are proven
        return havilering.survey(n, goal=goal, style=style, nodes=nodes, rules=rules, store=store, workers=self.workers)


def published_games():
    return [next(havilering.read(path)) for path in sorted((ROOT / "data/published").glob("game-*.json"))]


def mean_with_margin(values):
    """The mean, and half the width of its 95% interval."""
    values = list(values)
    margin = measure_of(values).margin if len(values) > 1 else None
    return {
        "n": len(values),
        "mean": round(statistics.fmean(values), 3) if values else None,
        "margin": margin and round(margin, 3),
    }


def spread(values):
    values = list(values)
    return mean_with_margin(values) | {
        "lowest": round(min(values, default=0), 3),
        "highest": round(max(values, default=0), 3),
    }


def histogram(values):
    return dict(sorted(Counter(values).items()))


def share(hits, trials):
    """With Wilson's 95% interval."""
    z, p = 1.96, hits / trials
    middle, half = p + z * z / (2 * trials), z * math.sqrt(p * (1 - p) / trials + z * z / (4 * trials * trials))
    return {
        "hits": hits,
        "n": trials,
        "share": round(p, 5),
        "interval": [round((middle + side * half) / (1 + z * z / trials), 5) for side in (-1, 1)],
    }
