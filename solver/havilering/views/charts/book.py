"""The game's book of numbers. Under house rules, the standard game is drawn beside them."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from operator import attrgetter

import numpy as np

from havilering.measuring.counters import mean_of
from havilering.measuring.match_courses import chances_of_winning
from havilering.measuring.numbers import Numbers
from havilering.results.documents import Chart, Heading, Part, Pictures, Table
from havilering.results.extremes import Extreme
from havilering.results.goals import GoalName
from havilering.rules.cards import CARD_INDEX, SUIT_NAMES, SUITS
from havilering.rules.game import Game
from havilering.rules.house_words import house_sentence, rank_name
from havilering.views.charts import games as charts
from havilering.views.charts.first_leads import first_lead_parts
from havilering.views.charts.games import Sets, category_chart, divided, series_of, shares_of
from havilering.views.charts.measures import frequencies_chart, histogram_chart, shares_chart

_EXACT = "Exact, from every set of four cards in the pack."
_JACK_WINNERS = {0: "its holder", 2: "the partner", 1: "the next seat", 3: "the seat before"}
_STAGES = (0, 0.25, 0.5, 0.75, 0.87, 0.95)  # of the target
_FEWEST_SUITS = 30  # of a length, for it to be drawn
_SURVEYS: dict[str, GoalName] = {"least-totals": "min", "greatest-totals": "max"}


def _measured(sets: Sets[Numbers]) -> str:
    return f"Measured from {sets[0][1].hands:,} hands played by a bot."


def _tricks(sets: Sets[Numbers]) -> Iterator[Part]:
    every = [(name, numbers.catalogue) for name, numbers in sets]
    played = [(name, numbers.play.games) for name, numbers in sets]
    catalogue, games, measured = every[0][1], played[0][1], _measured(sets)
    yield Heading("How tricks score")
    sentence = (
        f"{catalogue.trick_scores[0]:,} of the {catalogue.tricks:,} possible tricks make no combination. {_EXACT}"
    )
    series = series_of(every, lambda each: shares_of(each.trick_scores))
    yield Chart(
        "trick-scores",
        "What all possible tricks score",
        sentence,
        "combination points",
        "share of tricks",
        series,
        is_share=True,
    )
    nothing = games.trick_scores[0] / games.trick_scores.total()
    sentence = f"With Jack Havel and the last trick. {nothing:.1%} of tricks score nothing. {measured}"
    series = series_of(played, lambda each: shares_of(each.trick_scores))
    yield Chart(
        "trick-scores-in-play",
        "What tricks score in play",
        sentence,
        "points",
        "share of tricks",
        series,
        is_share=True,
    )
    if catalogue.tricks_with:
        sentence = f"The share of tricks that have each combination at least once. {_EXACT}"
        series = series_of(every, lambda each: divided(each.tricks_with, each.tricks))
        yield category_chart(
            "categories", "Combinations among all possible tricks", sentence, "share of tricks", series
        )
    if games.categories:
        frequencies, shares = (
            [(name, numbers.play.by_category(table)) for name, numbers in sets] for table in ("frequencies", "shares")
        )
        yield frequencies_chart(frequencies, measured, "categories-in-play")
        yield shares_chart(shares, measured, "category-shares")
    yield charts.points_by_rank(played, measured, "ranks")
    yield charts.pointless_ranks(every, _EXACT, "pointless-ranks")


def _extreme_in_words(found: Extreme) -> str:
    low, high = sorted((found.value, found.bound))
    return (
        f"{found.value}, which is proven"
        if found.status == "proven"
        else f"from {low} to {high}, where a limit stopped the search"
    )


def _totals(sets: Sets[Numbers]) -> Iterator[Part]:
    own = sets[0][1]
    (lowest, highest), *usual = [numbers.ends_of_the_range for _, numbers in sets]
    yield Heading("The total of a hand")
    marks = {
        f"{word} {'possible' if found.status == 'proven' else 'found'}: {found.value}": found.value
        for word, found in (("lowest", lowest), ("highest", highest))
    }
    yield charts.totals([(name, numbers.play.games) for name, numbers in sets], _measured(sets), "totals", marks)
    for name, goal in _SURVEYS.items():
        values = [(label, numbers.deal_values[goal]) for label, numbers in sets]
        yield charts.deal_values(values, "All four players work together, on deals drawn at random.", name)
    yield f"Of all games, the lowest total is {_extreme_in_words(lowest)}. The highest is {_extreme_in_words(highest)}."
    for least, most in usual:
        yield (
            f"In the standard game the lowest is {_extreme_in_words(least)}, "
            f"and the highest is {_extreme_in_words(most)}."
        )
    pictures = {f"A game with a total of {highest.value}": highest.game}
    if isinstance(pointless := own.pointless_game, Game):
        yield "A pointless game exists: one in which no trick makes a combination."
        pictures = {"A pointless game": pointless} | pictures
    elif pointless is None:
        yield "A short search found no pointless game, and no proof that there is none."
    else:
        yield "No pointless game exists: it is proven that some trick must make a combination."
    yield Pictures(pictures)


def _card_worth(numbers: Numbers, suits: str, margins: bool = False) -> dict[str, float]:
    """The cards of one rank are held in the same hands, so their mean is given no narrower a margin than one has."""
    by_card = numbers.play.lead_by_card.margins() if margins else numbers.play.lead_by_card.means()
    return {
        rank_name(rank): float(np.mean([by_card[CARD_INDEX[rank + suit]] for suit in suits]))
        for rank in numbers.rules.ranks
    }


def _worth(sets: Sets[Numbers]) -> Iterator[Part]:
    in_season, lead = sets[0][1].suit, "its side's mean lead, in points"
    yield Heading("What a card and a suit are worth")
    for name, which, suits in (
        ("card-worth", "out of season", SUITS.replace(in_season, "")),
        ("card-worth-in-season", "in season", in_season),
    ):
        series = series_of(sets, partial(_card_worth, suits=suits), partial(_card_worth, suits=suits, margins=True))
        sentence = f"How far the side that holds it leads in a hand, where the mean is 0. {_measured(sets)}"
        yield Chart(name, f"What a card {which} is worth", sentence, "rank", lead, series)
    series = series_of(
        sets,
        lambda each: each.play.lead_by_length.means(_FEWEST_SUITS),
        lambda each: each.play.lead_by_length.margins(),
    )
    if series[0].values:
        sentence = f"How far a side leads, when one of its hands has a suit of so many cards. {_measured(sets)}"
        yield Chart("suit-lengths", "What the length of a suit is worth", sentence, "cards in the suit", lead, series)


def _course_of_a_hand(sets: Sets[Numbers]) -> Iterator[Part]:
    own, measured = sets[0][1], _measured(sets)
    yield Heading("How a hand goes")
    series = series_of(
        sets, lambda each: {trick + 1: mean for trick, mean in each.play.points_by_trick.means().items()}
    )
    sentence = f"A hand brings {mean_of(own.play.games.totals):.1f} points on average. {measured}"
    yield Chart("points-by-trick", "Points, trick by trick", sentence, "trick", "mean points", series)
    if not own.play.jack_tricks:
        yield "This pack has no jacks, and so no Jack Havel."
        return
    series = series_of(sets, lambda each: shares_of(each.play.jack_tricks))
    sentence = f"The trick to which the jack of the suit in season is played. {measured}"
    yield Chart(
        "jack-havel-by-trick", "When Jack Havel falls", sentence, "trick", "share of hands", series, is_share=True
    )
    series = series_of(
        sets, lambda each: {name: each.play.jack_winners[seat] / each.hands for seat, name in _JACK_WINNERS.items()}
    )
    sentence = f"The dealer wins it in person in {own.play.jack_to_dealer / own.hands:.0%} of hands. {measured}"
    yield Chart("jack-havel-winner", "Who wins Jack Havel", sentence, "winner", "share of hands", series, "rows", True)


def _edge_in_words(numbers: Numbers) -> str:
    edge, wins = numbers.play.measure("dealer_edge"), numbers.play.measure("dealer_wins")
    lead = f"The dealer's side leads by {edge.mean:.2f} ± {edge.margin:.2f} a hand"
    return f"{lead}, and wins {wins.mean:.1%} of hands, where a tie counts half."


def _chances_at_halfway(numbers: Numbers) -> dict[int, float]:
    target, scores = numbers.rules.target, range(0, 100, 5)
    needs = [(target - target * score // 100, target - target // 2) for score in scores]
    return dict(zip(scores, chances_of_winning(numbers.play.hands_for_matches, needs), strict=True))


def _match(sets: Sets[Numbers]) -> Iterator[Part]:
    own = sets[0][1]
    yield Heading("The dealer's edge, and the match")
    edges = [(name, numbers.play.tally.histograms()["dealer_edge"]) for name, numbers in sets]
    yield histogram_chart("dealer_edge", edges, f"{_edge_in_words(own)} {_measured(sets)}", "dealers-edge")
    if not own.play.games.categories:
        return
    hands, target = own.play.hands_for_matches, own.rules.target
    source = (
        f"Measured from matches pieced together out of {len(hands):,} hands, with no change of tactics near the end."
    )
    sentence = f"For the side about to deal, when the other has half of the target. {source}"
    series = series_of(sets, _chances_at_halfway)
    yield Chart(
        "match",
        "The chance of winning a match",
        sentence,
        "its score, as % of the target",
        "chance",
        series,
        "lines",
        True,
    )
    scores = sorted({int(stage * target + 0.1) for stage in _STAGES})
    needs = [(target - ours, target - theirs) for ours, theirs in product(scores, repeat=2)]
    chances = iter(chances_of_winning(hands, needs))
    rows = [[ours, *(f"{next(chances):.0%}" for _ in scores)] for ours in scores]
    title = (
        f"The chance that the side about to deal reaches {target:,} first, by its score (down) and the other's (across)"
    )
    yield Table(title, ["score", *map(str, scores)], rows)


def book_parts(sets: Sets[Numbers]) -> Iterator[Part]:
    rules, hands, suit, bot = attrgetter("rules", "hands", "suit", "bot")(sets[0][1])
    yield from house_sentence(rules)
    yield (
        f"Whatever is measured here comes from {hands:,} hands, dealt at random with {SUIT_NAMES[suit]}s in season. "
        f"In every seat is the bot {bot}, and no bot's play is perfect. "
        "A side's lead is its points in a hand less the other side's. A ± or a thin black line is a 95% interval."
    )
    for chapter in (_tricks, _totals, _worth):
        yield from chapter(sets)
    yield Heading("The first lead")
    for chapter in (first_lead_parts, _course_of_a_hand, _match):
        yield from chapter(sets)
