"""A script that takes xcover's first cover of the 64,512 pointless tricks, made from the published patterns."""

from itertools import product
from pathlib import Path

from xcover import covers


def pointless_tricks():
    patterns = (Path(__file__).resolve().parents[2] / "data/published/rank-patterns.txt").read_text().splitlines()
    suitings = [suits for suits in product("DHSC", repeat=4) if len(set(suits)) > 1]
    return [list(map(str.__add__, pattern.split(), suits)) for pattern in patterns if pattern for suits in suitings]


if __name__ == "__main__":
    print(next(covers(pointless_tricks())))
