"""`tune`'s search, beside playing every set of rules."""

import time

import havilering
from benchmarks.timing import Row

_SMALL = {"points.15": range(1, 4), "points.Pair": range(4), "points.J. Havel (d)": range(3, 7)}
_LARGE = _SMALL | {"points.Flush": range(7), "points.3-run": range(2, 5)}
# Shares are measured closely. Under a want as noisy as the dealer's edge, chance would decide which sets pass.
_WANTS = ("shares.15>=35%", "shares.Pair<=4.5%", "shares.J. Havel (d)<=2.5%")


def _meets_the_wants(shares):
    return shares["15"].mean >= 0.35 and shares["Pair"].mean <= 0.045 and shares["J. Havel (d)"].mean <= 0.025


def _size(rules):
    gaps = [abs(points - havilering.Rules()[name]) for name, points in rules.to_json()["points"].items()]
    return len(gaps), sum(gaps)


def _timed(*arguments, **options):
    start = time.monotonic()
    return havilering.tune(*arguments, **options), time.monotonic() - start


def _change(size):
    return f"a change of {size[0]} keys, by {size[1]} points in all"


def _found(tuning, seconds):
    met = sum(want.status == "met" for want in tuning.wants)
    return f"{seconds:.0f} s, playing {tuning.tried} sets; {_change(_size(tuning.rules))}, which meets {met} wants"


def tune():
    havilering.tune({"target": 100}, n=2)
    (searched, ours), (swept, theirs) = _timed(_SMALL, _WANTS), _timed(_SMALL, n=10_000)
    good = [row.rules for row in swept.balances if _meets_the_wants(row.shares)]
    beside = f"playing all: {theirs:.0f} s; {_change(min(map(_size, good)))}"
    yield Row("three wants, among 48 sets of points", _found(searched, ours), beside, theirs / ours)
    yield Row("three wants, among 1,008 sets of points", _found(*_timed(_LARGE, _WANTS)), "", None)
