"""Remake the findings: a JSON summary for each study, and the plots."""

import argparse
import json
import logging
import sys
import tempfile
from pathlib import Path

from research import almanac, deals, figures, match_ends, partitions, play, playable, proofs, variants
from research.setting import ROOT, Setting

STUDIES = {
    study.__name__: study
    for study in (
        partitions.count,
        partitions.orders,
        playable.playable,
        playable.playable_all,
        partitions.games,
        partitions.totals,
        deals.published,
        proofs.proofs,
        deals.surveys,
        deals.census,
        deals.highest_least,
        deals.lowest_greatest,
        play.self_play,
        play.game_1,
        play.table_dealing,
        play.bots,
        play.dealer_edge,
        play.tuning,
        match_ends.match_chances,
        variants.variants,
        variants.head_start,
        variants.shortfall,
        variants.advisers,
        almanac.almanac,
        figures.figures,
        play.learners,
    )
}

parser = argparse.ArgumentParser("scripts/findings", description=__doc__)
parser.add_argument("studies", nargs="*", metavar="STUDY", help=f"any of {', '.join(STUDIES)}; default: all")
parser.add_argument(
    "--quick", action="store_true", help="tiny sizes; writes to a temporary folder unless --out is given"
)
parser.add_argument("--out", type=Path, help="write data/ and docs/plots/ here, not in the clone")
parser.add_argument("--stores", type=Path, help="where long runs are kept, so that they resume (default: OUT/stores)")
parser.add_argument("--workers", type=int)
arguments = parser.parse_args()
if unknown := set(arguments.studies) - STUDIES.keys():
    parser.error(f"no such study: {', '.join(sorted(unknown))}")
logging.getLogger("havilering").addHandler(logging.NullHandler())
out = arguments.out or (Path(tempfile.mkdtemp()) if arguments.quick else ROOT)
setting = Setting(arguments.quick, out, arguments.stores or out / "stores", arguments.workers)
for name in arguments.studies or STUDIES:
    print(f"{name}...", file=sys.stderr)
    if (found := STUDIES[name](setting)) is None:  # it wrote its own files instead
        continue
    summary = {"command": f"scripts/findings {name}" + " --quick" * arguments.quick, **found}
    path = setting.path(f"data/findings/{name}.json")
    path.write_text(
        "{\n" + ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in summary.items()) + "\n}\n"
    )
    print(path)
