"""A lower bound on the number of flushes, from the suit lengths alone.

Technique: a relaxation, solved exactly by memoised depth-first search. Forget the ranks, and let any card of a suit
that can win a trick win it.

It is sound because every real line is a line of that smaller game, with the same flushes. It adds to the bound from
the ranks, which charges nothing for suits. The answer depends only on the trumps, so its memo serves every deal.
"""

from havilering.compiled.play import Trumps, possible_winners
from havilering.compiled.suitings import suiting_of
from havilering.jit import as_int64, each_bit, has_bit, helper
from havilering.search.shared.suit_lengths import (
    after_trick,
    common_suits,
    held_by,
    led_by,
    ordered_suit,
    replies_in_order,
    suit_order,
    suits_held,
)
from havilering.search.shared.threshold_memo import ThresholdMemo, probe_threshold, store_threshold


@helper
def _flushes_suffice(trumps: Trumps, memo: ThresholdMemo, lengths: int, allowed: int) -> bool:
    """Can the suits be played out with at most this many flushes?"""
    held = suits_held(lengths)
    common = common_suits(held)
    if not common:
        return True
    lower, upper = probe_threshold(memo, lengths)
    if allowed < lower:
        return False
    if allowed >= upper:
        return True
    flush_leads = common if allowed else 0
    for lead in each_bit(suit_order(held_by(held, 0) & ~common, flush_leads)):
        led = ordered_suit(lead)
        allowed_after = allowed - has_bit(common, led)
        for second in each_bit(replies_in_order(held, 1, led)):
            for third in each_bit(replies_in_order(held, 2, led)):
                for fourth in each_bit(replies_in_order(held, 3, led)):
                    suiting = suiting_of(led, ordered_suit(second), ordered_suit(third), ordered_suit(fourth))
                    rest = after_trick(lengths, suiting)
                    for winner in each_bit(possible_winners(trumps, suiting)):
                        if _flushes_suffice(trumps, memo, led_by(rest, winner), allowed_after):
                            store_threshold(memo, lengths, lower, allowed)
                            return True
    store_threshold(memo, lengths, allowed + 1, upper)
    return False


@helper
def forced_flushes(trumps: Trumps, memo: ThresholdMemo, lengths: int, most: int) -> int:
    """The fewest flushes when place 0 leads, or `most` + 1 if that is more than `most`."""
    flushes = as_int64(0)
    while flushes <= most and not _flushes_suffice(trumps, memo, lengths, flushes):
        flushes += 1
    return flushes
