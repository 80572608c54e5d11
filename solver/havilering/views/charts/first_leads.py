"""What each kind of first lead gains on the average card of the same hand."""

from collections.abc import Iterator, Mapping

import numpy as np

from havilering.base.wording import wording
from havilering.jit import Array
from havilering.measuring.intervals import around, margin_of
from havilering.measuring.numbers import Numbers, suit_lengths
from havilering.results.documents import Chart, Part, Table
from havilering.results.measures import Measure
from havilering.rules.cards import CARD_INDEX, RANKS
from havilering.views.charts.games import Sets, series_of

_RANKS = {"2 to 4": "234", "5": "5", "6 to 9": "6789", "10 to K": "TJQK", "A": "A"}
_LENGTHS = {"1": (1,), "2": (2,), "3": (3,), "4": (4,), "5": (5,), "6 or more": tuple(range(6, 14))}
_FEWEST_HANDS = 10


def _gains(numbers: Numbers, kinds: Mapping[str, Array]) -> dict[str, Measure]:
    """Of leading one of the cards of a kind, over the hands that have one."""
    gains = {}
    for name, chosen in kinds.items():
        if (having := chosen.any(axis=1)).sum() >= _FEWEST_HANDS:
            samples = (numbers.lead_gains * chosen).sum(axis=1)[having] / chosen.sum(axis=1)[having]
            gains[name] = around(float(samples.mean()), margin_of(samples))
    return gains


def _of_ranks(numbers: Numbers, ranks: str) -> Array:
    return np.isin(numbers.lead_cards // 4, [RANKS.index(rank) for rank in ranks])


def _by_length(numbers: Numbers) -> dict[str, Array]:
    lengths = np.take_along_axis(suit_lengths(numbers.lead_cards), numbers.lead_cards % 4, axis=1)
    return {name: np.isin(lengths, sizes) for name, sizes in _LENGTHS.items()}


def _rules_of_thumb(numbers: Numbers) -> dict[str, Measure]:
    cards, jack = numbers.lead_cards, CARD_INDEX["J" + numbers.suit]
    is_plain = cards % 4 != jack % 4
    lacks_jack = (cards != jack).all(axis=1, keepdims=True)
    kinds = {
        "an ace": _of_ranks(numbers, "A"),
        "an ace out of season": _of_ranks(numbers, "A") & is_plain,
        "a singleton out of season": _by_length(numbers)["1"] & is_plain,
        "your highest card": cards // 4 == (cards // 4).max(axis=1, keepdims=True),
        "a 2, 3 or 4": _of_ranks(numbers, "234"),
        "a five": _of_ranks(numbers, "5"),
        "Jack Havel": cards == jack,
        "the ace in season, without Jack Havel": (cards == CARD_INDEX["A" + numbers.suit]) & lacks_jack,
    }
    return dict(sorted(_gains(numbers, kinds).items(), key=lambda item: -item[1].mean))


def _noise_note(numbers: Numbers, cells: list[Measure]) -> Iterator[str]:
    if 2 * sum(cell.clear for cell in cells) < max(1, len(cells)):
        more = max(100_000, 10 * numbers.hands)
        margin = float(np.median([cell.margin for cell in cells])) * (numbers.hands / more) ** 0.5 if cells else None
        would = f"bring a typical margin down to ± {margin:.2f}" if margin else "fill it"
        yield (
            "At this size the table is mostly noise: most of its gains cannot be told from 0. "
            f"With {wording().name('n')} {more}, the sample would {would}."
        )


def first_lead_parts(sets: Sets[Numbers]) -> Iterator[Part]:
    own = sets[0][1]
    yield (
        f"Each of {len(own.lead_cards):,} deals was played once for each card that could be led first, so the luck "
        "of the deal cancels. A gain is over the average card of the same hand."
    )
    source = f"Measured on {len(own.lead_cards):,} deals, with 95% intervals."
    charts = {
        "first-leads": ("Rules of thumb for the first lead", "the card led", _rules_of_thumb),
        "first-leads-by-length": (
            "The first lead, by the length of its suit",
            "cards in the suit",
            lambda each: _gains(each, _by_length(each)),
        ),
    }
    for name, (title, place, gains_of) in charts.items():
        gains = [(label, gains_of(numbers)) for label, numbers in sets]
        means = series_of(
            gains,
            lambda each: {kind: gain.mean for kind, gain in each.items()},
            lambda each: {kind: gain.margin for kind, gain in each.items()},
        )
        if means[0].values:
            sentence = f"What such a lead gains on a card led at random, over the hands that allow it. {source}"
            yield Chart(name, title, sentence, place, "gain, in points a hand", means, "rows")

    by_rank = {
        name: _gains(own, {length: _of_ranks(own, ranks) & chosen for length, chosen in _by_length(own).items()})
        for name, ranks in _RANKS.items()
        if set(ranks) & set(own.rules.ranks)
    }
    rows = [
        [
            name,
            *(
                f"{gains[length].mean:+.2f} ± {gains[length].margin:.2f}" if length in gains else "-"
                for length in _LENGTHS
            ),
        ]
        for name, gains in by_rank.items()
    ]
    yield Table("The gain of a first lead, by its rank and the length of its suit", ["rank", *_LENGTHS], rows)
    yield from _noise_note(own, [gain for gains in by_rank.values() for gain in gains.values()])
