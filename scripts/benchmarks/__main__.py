"""Time havilering beside its peers and baselines, in one run. Prints a Markdown table."""

import argparse
import platform
import sys

from benchmarks import (
    analysis,
    batches,
    compiling,
    constraints,
    cores,
    exporting,
    finding,
    laboratory,
    learning,
    playing,
    records,
    requests,
    sharing,
    tuning,
)

BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        exporting.export,
        exporting.export_on_two_cores,
        records.beside_solve,
        records.records_on_two_cores,
        records.records,
        finding.array,
        finding.first_game,
        finding.cpsat,
        finding.rebuild,
        finding.bulk,
        requests.conditions,
        requests.wants,
        constraints.constrained,
        constraints.requests,
        constraints.count_games,
        analysis.least,
        analysis.least_beside_cadical,
        analysis.greatest_on_two_cores,
        analysis.greatest,
        analysis.greatest_of_known_deals,
        analysis.variants,
        analysis.duel,
        analysis.duel_baseline,
        analysis.duel_threads,
        analysis.duel_depths,
        analysis.whole_duels,
        analysis.estimate,
        analysis.corpus,
        playing.ismcts,
        learning.train,
        learning.trained_bots,
        learning.puzzles,
        laboratory.openspiel,
        laboratory.position,
        laboratory.balance,
        tuning.tune,
        analysis.dear_points,
        cores.two_cores,
        batches.million,
        batches.workers,
        sharing.shared_tables,
        compiling.linker,
    )
}

parser = argparse.ArgumentParser("scripts/benchmark", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)}; default: all")
names = parser.parse_args().names or list(BENCHMARKS)
if unknown := set(names) - BENCHMARKS.keys():
    parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
print(f"Python {platform.python_version()} on {platform.machine()}", file=sys.stderr)
print("| Name | Work | Ours | Beside | Ratio |\n|---|---|---|---|---|")
for name in names:
    for row in BENCHMARKS[name]():
        ratio = f"{row.ratio:,.{2 if row.ratio < 2 else 1 if row.ratio < 20 else 0}f}" if row.ratio else ""
        ours = row.ours if isinstance(row.ours, str) else "; ".join(map(": ".join, row.ours.items()))
        print(f"| `{name}` | {row.work} | {ours} | {row.beside} | {ratio} |", flush=True)
