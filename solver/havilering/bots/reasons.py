"""Why one card is better than another, in a sentence. Every clause is a figure from the two cards' outcomes."""

from collections import defaultdict
from collections.abc import Mapping

from havilering.bots.outcomes import Outcome
from havilering.results.hints import Reason
from havilering.results.measures import Measure, measure_of
from havilering.rules.category_words import as_something_scored
from havilering.rules.notation import in_words
from havilering.rules.view import View

_LEAST_GAP = 0.05  # points; a smaller one would be printed as 0.0
_LEAST_CHANGE_OF_CHANCE = 0.15
_LEAST_PART = 0.25  # of a gap, for a category to be named as its cause
_TENTHS = {1: "1 time in 10", 5: "about half the time"}


def _how_often(share: float) -> str:
    if share < 0.05:
        return "hardly ever" if share > 1e-9 else "never"
    if share >= 0.95:
        return "nearly always" if share < 1 - 1e-9 else "every time"
    tenths = min(9, max(1, round(10 * share)))
    return _TENTHS.get(tenths, f"{tenths} times in 10")


def _is_real(gap: Measure) -> bool:
    return gap.low > 0 and gap.mean >= _LEAST_GAP


def _chance_of_winning(outcome: Outcome, seats: set[int]) -> float:
    return sum(share for trick, share in outcome.tricks.items() if trick.winner in seats)


def _side_of(view: View) -> set[int]:
    return {view.seat, (view.seat + 2) % 4}


class _Pair:
    """The advised card, and another."""

    def __init__(self, view: View, outcomes: Mapping[str, Outcome], advised: str, other: str) -> None:
        self.view = view
        self.good, self.bad = outcomes[advised], outcomes[other]
        self.good_card, self.bad_card = in_words([advised]), in_words([other])
        self.gap = measure_of((self.good.lead - self.bad.lead).tolist())
        self.gap_now = measure_of((self.good.now - self.bad.now).tolist())
        self.gap_later = measure_of((self.good.later - self.bad.later).tolist())

    def _who_wins(self) -> str | None:
        side = _side_of(self.view)
        good, bad = (_chance_of_winning(outcome, side) for outcome in (self.good, self.bad))
        if good - bad < _LEAST_CHANGE_OF_CHANCE:
            return None
        by_itself = [_chance_of_winning(outcome, {self.view.seat}) for outcome in (self.good, self.bad)]
        if list(map(_how_often, by_itself)) == [_how_often(good), _how_often(bad)]:
            return f"{self.good_card} wins this trick {_how_often(good)}, and {self.bad_card} {_how_often(bad)}"
        wins = f"with {self.good_card} your side wins this trick {_how_often(good)}"
        return f"{wins}, and with {self.bad_card} {_how_often(bad)}"

    def _what_scores(self) -> str | None:
        """The category, for one side or the other, that accounts for most of the gap in this trick."""
        points: dict[tuple[str, bool], float] = defaultdict(float)  # by category, and whether it is for our side
        chances: dict[tuple[str, bool], list[float]] = defaultdict(lambda: [0.0, 0.0])
        for index, (outcome, sign) in enumerate([(self.good, 1), (self.bad, -1)]):
            for trick, share in outcome.tricks.items():
                is_ours = trick.winner in _side_of(self.view)
                for name in set(categories := trick.categories or ()):
                    worth = categories.count(name) * self.view.rules[name]
                    points[name, is_ours] += (sign if is_ours else -sign) * share * worth
                    chances[name, is_ours][index] += share
        for name, is_ours in sorted(points, key=lambda cause: (-points[cause], cause)):
            good, bad = chances[name, is_ours]
            change = good - bad if is_ours else bad - good
            if points[name, is_ours] >= _LEAST_PART * self.gap_now.mean and change >= _LEAST_CHANGE_OF_CHANCE:
                scored = as_something_scored(name)
                if is_ours:
                    ours = f"{self.good_card} brings your side {scored} {_how_often(good)}"
                    return f"{ours}, and {self.bad_card} {_how_often(bad)}"
                theirs = f"{self.bad_card} lets the other side score {scored} {_how_often(bad)}"
                return f"{theirs}, and {self.good_card} {_how_often(good)}"
        return None

    def _for_this_trick(self) -> str:
        causes = "; ".join(filter(None, [self._who_wins(), self._what_scores()]))
        gain = f"{self.good_card} does {self.gap_now.mean:.1f} better than {self.bad_card} in this trick"
        if self.gap_later.high < 0 and self.gap_later.mean <= -_LEAST_GAP:
            gain += f", and only {-self.gap_later.mean:.1f} worse later"
        return f"{causes[0].upper()}{causes[1:]}. {gain}." if causes else f"{gain}."

    def _for_later(self) -> str:
        choice = f"Playing {self.good_card} and keeping {self.bad_card}"
        gain = f"{choice} brings {self.gap_later.mean:.1f} more in later tricks"
        if self.gap_now.high < 0 and self.gap_now.mean <= -_LEAST_GAP:
            return f"{gain}, which outweighs the {-self.gap_now.mean:.1f} that it gives up in this one."
        return f"{gain}."

    def why(self) -> str:
        if not _is_real(self.gap):
            return f"{self.good_card} and {self.bad_card} are close."
        if _is_real(self.gap_now) and (self.gap_now.mean >= self.gap_later.mean or not _is_real(self.gap_later)):
            return self._for_this_trick()
        if _is_real(self.gap_later):
            return self._for_later()
        return f"{self.good_card} does {self.gap.mean:.1f} better than {self.bad_card}, for no one clear reason."


def reason_for(view: View, outcomes: Mapping[str, Outcome], advised: str, card: str) -> Reason:
    pair, outcome = _Pair(view, outcomes, advised, card), outcomes[card]
    now = round(float(outcome.now.mean()), 5)
    return Reason(
        behind=pair.gap,
        wins_trick=round(_chance_of_winning(outcome, {view.seat}), 5),
        side_wins_trick=round(_chance_of_winning(outcome, _side_of(view)), 5),
        now=now,
        later=round(measure_of(outcome.lead.tolist()).mean - now, 5),
        why="" if card == advised else pair.why(),
    )


def main_reason(advised: str, reasons: Mapping[str, Reason]) -> str:
    """Which cards are as good as the advised one, and why the best of the rest is not."""
    others = sorted(reasons.keys() - {advised}, key=lambda card: (reasons[card].behind.mean, card))
    if not others:
        return f"{in_words([advised])} is the only legal card."
    close = [card for card in others if not _is_real(reasons[card].behind)]
    sentences = [f"{in_words([advised, *close])} are close."] if close else []
    return " ".join(sentences + [reasons[card].why for card in others if card not in close][:1])
