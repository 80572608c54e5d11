"""`verify`: a verdict on every record of a file. A claim to be best is also tested, by a brief search or by a proof."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from havilering.base.wording import wording
from havilering.checking.batches import GameBatch, PartitionBatch, RecordBatch
from havilering.errors import HavileringError, IllegalPlayError, UsageError
from havilering.files.streams import Source
from havilering.formats.defaults import Defaults
from havilering.formats.entries import Entry, Place
from havilering.formats.reader import Claim, batched_entries
from havilering.results.kinds import Playable
from havilering.results.verdicts import Verdicts
from havilering.rules.house_files import RulesLike
from havilering.rules.referee import Verdict, verify
from havilering.runtime.limits import Limits
from havilering.runtime.threads import ordered_map


def _verdicts_on_batch(batch: RecordBatch, place: Place) -> Verdicts:
    totals = (
        batch.totals if isinstance(batch, GameBatch) else batch.points if isinstance(batch, PartitionBatch) else None
    )
    numbers = (place.number or 0) + (np.arange(len(batch)) if place.lines is None else place.lines)
    return Verdicts(batch.noun, totals, batch.rules, place.source, place.unit, numbers, place.item)


def _verdict_on_claim(claim: Claim, proof_limits: Limits | None) -> Verdict:
    if not claim.verdict.valid or claim.noun == "sheet":
        return claim.verdict
    if claim.best is None:
        return claim.verdict._replace(
            note=f"the {claim.noun}'s figures agree with a replay, but its search was not repeated"
        )

    from havilering.studies.confirming import tested

    try:
        outcome, note = tested(claim.best, proof_limits)
    except IllegalPlayError as error:
        return Verdict(False, None, str(error), claim.noun)
    return claim.verdict._replace(claim=outcome, note=note)


def _verdict_on(proof_limits: Limits | None, entry: Entry[Playable | RecordBatch | Claim]) -> Verdict | Verdicts:
    place, value = entry.place, entry.value
    if isinstance(value, HavileringError):
        return Verdict(
            False, None, str(value), "deal" if isinstance(value, IllegalPlayError) else "unreadable", source=str(place)
        )
    if isinstance(value, RecordBatch):
        return _verdicts_on_batch(value, place)
    return (_verdict_on_claim(value, proof_limits) if isinstance(value, Claim) else verify(value))._replace(
        source=str(place)
    )


def verdicts_on(source: Source, defaults: Defaults, proof_limits: Limits | None = None) -> Iterator[Verdict | Verdicts]:
    """With `proof_limits`, each claimed least total is proven again from its formula."""
    return ordered_map(
        partial(_verdict_on, proof_limits), batched_entries(source, defaults, also=Claim), defaults.workers, ahead=4
    )


def verify_file(
    source: Source,
    *,
    proofs: bool = False,
    seconds: float | None = None,
    nodes: int | None = None,
    season: str | None = None,
    rules: RulesLike = None,
    workers: int | None = None,
) -> Iterator[Verdict]:
    """A verdict on every record. One that cannot be read has the kind "unreadable".

    With `proofs`, each claimed least total is proven again from a formula, within the limits.
    """
    defaults = replace(Defaults.parse(season, rules), workers=workers)
    for found in verdicts_on(source, defaults, proof_limits_for(proofs, seconds, nodes)):
        yield from found if isinstance(found, Verdicts) else [found]


def proof_limits_for(proofs: bool, seconds: float | None, nodes: int | None) -> Limits | None:
    if not proofs and (seconds is not None or nodes is not None):
        raise UsageError(f"a limit is for the proofs of {wording().name('proofs')}; the brief search has its own")
    return Limits(seconds, nodes) if proofs else None
