"""The figures of docs/findings.md, drawn from the studies' summaries."""

import json
from collections import Counter
from pathlib import Path

from havilering.measuring.counters import AnalysisTally
from havilering.results.documents import Chart, Series
from havilering.rules.cards import RANKS
from havilering.views.charts import games as charts

ROOT = Path(__file__).resolve().parents[2]


def _counts(histogram):
    return Counter({int(value): times for value, times in histogram.items()})


def _summary(setting, name):
    """Return a study's summary from the output folder, or else the one that the clone keeps."""
    place = f"data/findings/{name}.json"
    return json.loads((setting.out / place if (setting.out / place).exists() else ROOT / place).read_text())


def figures(setting):
    surveys, play, dealing = (_summary(setting, name) for name in ("surveys", "self_play", "table_dealing"))
    for name, goal in (("least-totals", "min"), ("greatest-totals", "max")):
        proven, stopped, gaps = (_counts(surveys[goal][key]) for key in ("proven", "stopped_at", "gaps"))
        reach = max(gaps) if goal == "max" else -max(gaps)
        spans = Counter({tuple(sorted((value, value + reach))): times for value, times in stopped.items()})
        tally = AnalysisTally(goal, proven, spans)
        setting.save_plot(name, charts.deal_values([("random deals", tally)], "The deals are drawn at random.", name))

    source = f"Measured from {play['competitive']['n']:,} games of ismcts:1000."
    totals = [Series(reward, charts.shares_of(_counts(play[reward]["totals"]))) for reward in ("competitive", "misere")]
    title = "Totals in competitive and misère play"
    setting.save_plot("totals", Chart("totals", title, source, "points", "share of hands", totals, is_share=True))
    ranks = [Series("competitive", {rank: play["points_by_rank"][rank] for rank in RANKS})]
    setting.save_plot(
        "scoring", Chart("ranks", "Each rank's part in scoring", source, "rank", "points of its trick", ranks)
    )
    setting.save_plot("dealing", charts.suit_lengths(dealing["suit lengths"], "Measured by running the dealing code."))
