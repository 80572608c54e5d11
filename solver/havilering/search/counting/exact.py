"""The exact number of pointless partitions: a pass for each of a few primes, joined by Chinese remainders."""

import re
from math import comb, prod
from pathlib import Path

from havilering.base.notices import messages, progress
from havilering.base.source_files import as_imported
from havilering.errors import StoppedError, UsageError
from havilering.files import cache
from havilering.results.counts import Count, all_partitions
from havilering.rules.cards import ranks_of
from havilering.rules.house import STANDARD, pack_for
from havilering.rules.house_files import RulesLike, as_rules
from havilering.runtime.limits import Budget, Limits, cancellation
from havilering.runtime.threads import ordered_map, worker_count
from havilering.search.counting.plan import Plan

# Small enough that no sum in a kernel overflows; together greater than the number of all partitions.
PRIMES = (2**45 - 55, 2**45 - 69, 2**45 - 81)
_OVERHEAD = 230 << 20  # Python and its libraries
_UNITS = {"": 20, "K": 10, "M": 20, "G": 30, "T": 40}


def _bytes_of(size: str | int) -> int:
    if not (parts := re.fullmatch(r"([0-9]{1,15}(?:\.[0-9]*)?|\.[0-9]+) ?([KMGT]?)(I?B)?", str(size).strip().upper())):
        raise UsageError(f"memory must be a size such as 800MB or 1.5GB, not {size!r}")
    return int(float(parts[1]) * (1 if parts[3] and not parts[2] else 2 ** _UNITS[parts[2]]))


def _primes_for(bound: int) -> tuple[int, ...]:
    return next(PRIMES[:size] for size in (1, 2, 3) if prod(PRIMES[:size]) > bound)


def _joined(remainders: dict[int, int]) -> int:
    whole = prod(remainders)
    return sum(value * (whole // prime) * pow(whole // prime, -1, prime) for prime, value in remainders.items()) % whole


def count(
    ranks: str | None = None,
    *,
    memory: str | int = "1.5GB",
    seconds: float | None = None,
    rules: RulesLike = STANDARD,
    workers: int | None = None,
) -> Count:
    """Count the pointless partitions. A bare `memory` is in MB. Passes of an unfinished count are kept for the next."""
    rules = as_rules(rules)
    ranks, allowed = pack_for(rules, ranks), _bytes_of(memory)
    plan, budget = Plan(ranks, rules), Budget(Limits(seconds))
    if (needed := plan.table_bytes + _OVERHEAD) > allowed:
        raise UsageError(f"this count needs {(needed >> 20) + 1:,} MB of memory, and {allowed >> 20:,} MB is allowed")
    threads = min(worker_count(workers), (allowed - _OVERHEAD) // plan.table_bytes)
    passes = [("partitions", prime) for prime in _primes_for(all_partitions(len(ranks)))]
    passes += [
        ("outlines", prime) for prime in _primes_for(min(all_partitions(len(ranks)), comb(plan.pattern_count + 12, 13)))
    ]
    sources = [as_imported(Path(__file__).with_name(name)) for name in ("plan.py", "kernels.py")]
    names = {each: cache.entry_name("count", sources, ranks_of(ranks), rules, each) for each in passes}
    found = {each: int(saved) for each in passes if (saved := cache.load(names[each]))}
    shares = dict.fromkeys(found, 1.0)
    if plan.table_bytes > _OVERHEAD:
        messages.info("This takes about %s MB.", f"{_OVERHEAD + min(threads, len(passes)) * plan.table_bytes >> 20:,}")
    if found:
        messages.info("Resuming after %s of %s passes.", len(found), len(passes))

    def run(each: tuple[str, int]) -> None:
        kind, prime = each
        work = {"partitions": plan.partitions, "outlines": plan.outlines}[kind](prime)
        try:
            while not (budget.spent or cancellation().requested):
                shares[each] = next(work)
                progress.info("counting: %.0f%%", 100 * sum(list(shares.values())) / len(passes))
        except StopIteration as finished:
            found[each] = finished.value
            shares[each] = 1.0
            cache.save(names[each], str(finished.value).encode())

    for _ in ordered_map(run, [each for each in passes if each not in found], threads, ahead=len(passes)):
        pass
    if len(found) < len(passes):
        raise StoppedError(f"stopped after {len(found)} of {len(passes)} passes; run it again to go on from there")
    for name in names.values():  # a finished count is never served again
        cache.discard(name)
    total, outlines = (_joined({p: found[k, p] for k, p in passes if k == kind}) for kind in ("partitions", "outlines"))
    return Count(ranks, total, outlines, rules)
