"""The figures that a report on stored games shares with the book of numbers.

Each takes named sets of games, of which the first is the subject and the last of several is its baseline, and the
end of its sentence, which says where the numbers come from.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from havilering.measuring.counters import AnalysisTally, Catalogue, GameTally, mean_of
from havilering.results.documents import Chart, Place, Series
from havilering.results.goals import GOALS
from havilering.rules.cards import RANKS
from havilering.rules.category_words import plural_name
from havilering.rules.house_words import rank_name
from havilering.views.text.records import counted

Subject = TypeVar("Subject")
Sets = Sequence[tuple[str, Subject]]


def series_of(
    sets: Sets[Subject],
    values: Callable[[Subject], Mapping[Place, float]],
    margins: Callable[[Subject], Mapping[Place, float]] = lambda _: {},
) -> list[Series]:
    return [
        Series(name, values(each), margins(each), is_baseline=0 < index == len(sets) - 1)
        for index, (name, each) in enumerate(sets)
    ]


def shares_of(counts: Counter[int]) -> dict[int, float]:
    return divided(dict(sorted(counts.items())), counts.total())


def category_chart(
    name: str, title: str, sentence: str, value_label: str, series: Sequence[Series], is_share: bool = True
) -> Chart:
    """The series' places are categories. The largest come first, and those that never came up are left out."""
    ordered = [each._replace(values=dict((+Counter(each.values)).most_common())) for each in series]
    return Chart(name, title, sentence, "category", value_label, ordered, "rows", is_share, label_of=plural_name)


def divided(counts: Mapping[Place, int], whole: float) -> dict[Place, float]:
    return {place: times / whole for place, times in counts.items()}


def _spread(counts: Counter[int]) -> str:
    return f"The mean is {mean_of(counts):.1f}, and they run from {min(counts)} to {max(counts)}."


def totals(sets: Sets[GameTally], source: str, name: str, marks: Mapping[str, float] | None = None) -> Chart:
    sentence = f"Both sides' points together. {_spread(sets[0][1].totals)} {source}"
    series = series_of(sets, lambda games: shares_of(games.totals))
    return Chart(
        name, "The total of a hand", sentence, "points", "share of hands", series, is_share=True, marks=marks or {}
    )


def reduced_totals(sets: Sets[GameTally], source: str, name: str) -> Chart:
    sentence = f"Totals without Jack Havel or the points for a trick itself. {_spread(sets[0][1].reduced)} {source}"
    series = series_of(sets, lambda games: shares_of(games.reduced))
    return Chart(name, "A hand's points from combinations", sentence, "points", "share of hands", series, is_share=True)


def categories(sets: Sets[GameTally], source: str, name: str) -> Iterator[Chart]:
    """None if nothing ever scored."""
    if sets[0][1].categories:
        series = series_of(sets, lambda games: divided(games.categories, games.games))
        sentence = f"One trick can score a category more than once. {source}"
        yield category_chart(name, "How often each category scores in a hand", sentence, "times a hand", series, False)


def points_by_rank(sets: Sets[GameTally], source: str, name: str) -> Chart:
    series = series_of(
        sets, lambda games: {rank_name(rank): games.points_by_rank[RANKS.index(rank)] for rank in games.rules.ranks}
    )
    sentence = f"The mean combination points of the trick to which a card of each rank is played. {source}"
    return Chart(name, "Each rank's part in scoring", sentence, "rank", "points of its trick", series)


def pointless_ranks(sets: Sets[Catalogue], source: str, name: str) -> Chart:
    series = series_of(sets, lambda every: {rank_name(rank): share for rank, share in every.pointless_by_rank.items()})
    sentence = f"Of all the tricks that hold a rank, the share that make no combination. {source}"
    return Chart(
        name,
        "Each rank's part in pointless tricks",
        sentence,
        "rank",
        "share that are pointless",
        series,
        is_share=True,
    )


def deal_values(sets: Sets[AnalysisTally], source: str, name: str) -> Chart | str:
    """Only proven values are drawn. With none, there is only the sentence."""
    (_, deals), goal = sets[0], GOALS[sets[0][1].goal]
    title = f"The {goal.noun}" + ("" if goal.is_contested else " that a deal allows")
    sentences = [f"For each of {counted(deals.deals, 'deal')}, with all hands open. Each value shown is exact."]
    for label, each in sets:
        if each.stopped:
            whose = f" under the {label}" if len(sets) > 1 else ""
            low, high = min(lower for lower, _ in each.stopped), max(upper for _, upper in each.stopped)
            sentences.append(
                f"A limit stopped {counted(each.stopped.total(), 'deal')}{whose}, which the bars leave out: "
                f"each is proven to be from {low} to {high}."
            )
    sentence = " ".join([*sentences, source])
    if not deals.proven:
        return f"{title}. {sentence}"
    series = series_of(sets, lambda each: divided(dict(sorted(each.proven.items())), each.deals))
    return Chart(name, title, sentence, "points", "share of deals", series, is_share=True)


def suit_lengths(rows: Sequence[Mapping[str, Any]], source: str) -> Chart:
    styles = [style for style in rows[0] if style != "length"]
    series = [Series(style, {row["length"]: row[style] for row in rows[:10]}) for style in styles]
    title, sentence = "Suit lengths, by the style of dealing", f"How many cards of one suit a hand has. {source}"
    return Chart("dealing", title, sentence, "cards of a suit", "share of suits", series, is_share=True)


def dealing(tables: Mapping[str, Sequence[Mapping[str, Any]]], hands: int) -> Iterator[Chart]:
    source = f"Measured by running the dealing code for {hands:,} hands in each style."
    yield suit_lengths(tables["suit lengths"], source)
    cuts = Series("cuts", {row["cards_lifted"]: row["cuts"] for row in tables["cuts"]})
    yield Chart(
        "dealing-cuts", "Where cuts fall", f"How many cards a cut lifts. {source}", "cards lifted", "cuts", [cuts]
    )
    together = {str(row["shuffles"]).replace("random", "full"): row["still_neighbours"] for row in tables["neighbours"]}
    yield Chart(
        "dealing-shuffles",
        "Neighbours that stay together",
        f"Cards that are still next to each other after some human shuffles, or a full one. {source}",
        "shuffles",
        "share of neighbours",
        [Series("neighbours", together)],
        is_share=True,
    )
