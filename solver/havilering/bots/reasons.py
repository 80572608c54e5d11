"""Why one card is better than another, in a sentence or two. Every clause is a figure from the same sampled deals."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

from havilering.bots.certainty import Test, how_often, is_certain
from havilering.bots.kept_cards import what_it_does
from havilering.bots.outcomes import Outcome, Prospect, decided_by
from havilering.results.hints import Reason
from havilering.results.measures import Measure, measure_of
from havilering.rules.cards import Cards
from havilering.rules.category_words import as_something_scored
from havilering.rules.notation import in_words
from havilering.rules.view import View

_NO_SIMPLE_REASON = "There is no simple reason: that is how the sampled deals played out."
_LEAST_GAP = 0.05  # points; a smaller one would be printed as 0.0
_LEAST_CHANGE_OF_CHANCE = 0.15
_LEAST_PART = 0.25  # of a gap, for a category to be named as its cause
_LEAST_CHANCE_GAP = 0.005


class Study(NamedTuple):
    """Some cards of one position, all tried in the same deals. `prospects` are there if the match is at stake."""

    view: View
    outcomes: Mapping[str, Outcome]
    prospects: Mapping[str, Prospect]
    lines_after: Callable[[str], list[Cards]]


def _is_real(gap: Measure) -> bool:
    return gap.low > 0 and gap.mean >= _LEAST_GAP


def _share(outcome: Outcome, holds: Test) -> float:
    return sum(share for trick, share in outcome.tricks.items() if holds(trick))


def _won_by(seats: set[int]) -> Test:
    return lambda trick: trick.winner in seats


def _side_of(view: View) -> set[int]:
    return {view.seat, (view.seat + 2) % 4}


class _Pair:
    """The advised card, and another."""

    def __init__(self, study: Study, advised: str, other: str) -> None:
        self.study, self.view, self.cards = study, study.view, (advised, other)
        self.good, self.bad = study.outcomes[advised], study.outcomes[other]
        self.good_card, self.bad_card = in_words([advised]), in_words([other])
        self.gap = measure_of((self.good.lead - self.bad.lead).tolist())
        self.gap_now = measure_of((self.good.now - self.bad.now).tolist())
        self.gap_later = measure_of((self.good.later - self.bad.later).tolist())
        prospects = study.prospects
        self.chance_gap = (
            measure_of((prospects[advised].chance - prospects[other].chance).tolist()) if prospects else None
        )

    def _often(self, holds: Test) -> list[str]:
        """With the advised card, and with the other."""
        return [how_often(self.view, card, _share(self.study.outcomes[card], holds), holds) for card in self.cards]

    def _who_wins(self) -> str | None:
        ours = _won_by(_side_of(self.view))
        if _share(self.good, ours) - _share(self.bad, ours) < _LEAST_CHANGE_OF_CHANCE:
            return None
        good, bad = self._often(ours)
        if self._often(_won_by({self.view.seat})) == [good, bad]:
            return f"{self.good_card} wins this trick {good}, and {self.bad_card} {bad}"
        return f"with {self.good_card} your side wins this trick {good}, and with {self.bad_card} {bad}"

    def _scores(self, name: str, is_ours: bool) -> Test:
        return lambda trick: name in (trick.categories or ()) and (trick.winner in _side_of(self.view)) == is_ours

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
                with_good, with_bad = self._often(self._scores(name, is_ours))
                if is_ours:
                    return f"{self.good_card} brings your side {scored} {with_good}, and {self.bad_card} {with_bad}"
                return (
                    f"{self.bad_card} lets the other side score {scored} {with_bad}, and {self.good_card} {with_good}"
                )
        return None

    def _in_this_trick(self) -> str | None:
        causes = "; ".join(filter(None, [self._who_wins(), self._what_scores()]))
        return f"{causes[0].upper()}{causes[1:]}." if causes else None

    def _if_kept(self) -> str | None:
        advised, other = self.cards
        return what_it_does(self.view, other, self.study.lines_after(advised), advised, self.study.lines_after(other))

    def _sum(self) -> str:
        """The parts are rounded so that they add up."""
        whole, now = round(self.gap.mean, 1), round(self.gap_now.mean, 1)
        gain = f"{self.good_card} does {whole:.1f} points better than {self.bad_card} on average"
        if not (later := round(whole - now, 1)) or not now:
            return f"{gain}, all {'in later tricks' if later else 'in this trick'}."
        parts = [f"{abs(part):.1f} {'better' if part > 0 else 'worse'}" for part in (now, later)]
        return f"{gain}: {parts[0]} in this trick, and {parts[1]} later."

    def _cause(self) -> str | None:
        if _is_real(self.gap_now) and (self.gap_now.mean >= self.gap_later.mean or not _is_real(self.gap_later)):
            return self._in_this_trick()
        return self._if_kept() if _is_real(self.gap_later) else None

    def _decides(self, card: str, verdict: int) -> str:
        prospect = self.study.prospects[card]
        share = prospect.wins_now if verdict > 0 else prospect.loses_now
        return how_often(self.view, card, share, lambda trick: decided_by(self.view, trick) == verdict)

    def _for_the_match(self) -> list[str | None]:
        advised, other = self.cards
        good, bad = (self.study.prospects[card] for card in self.cards)
        chances = (
            f"You win the match {_percent(good)} of the time with {self.good_card}, "
            f"and {_percent(bad)} with {self.bad_card}."
        )
        if good.wins_now - bad.wins_now >= _LEAST_CHANGE_OF_CHANCE:
            if (wins := self._decides(advised, 1)) == "every time":
                return [f"{self.good_card} wins the match.", f"With {self.bad_card} your chance is {_percent(bad)}."]
            return [f"{self.good_card} wins the match in this trick {wins}.", chances]
        if bad.loses_now - good.loses_now >= _LEAST_CHANGE_OF_CHANCE:
            if (loses := self._decides(other, -1)) == "every time":
                return [f"{self.bad_card} loses the match.", f"With {self.good_card} your chance is {_percent(good)}."]
            return [f"{self.bad_card} loses the match in this trick {loses}.", chances]
        return [self._cause() if _is_real(self.gap) else None, chances]

    def why(self) -> str:
        if not is_clearly_behind(self.gap, self.chance_gap):
            return f"{self.good_card} and {self.bad_card} are close."
        if self.chance_gap:
            return " ".join(filter(None, self._for_the_match()))
        cause = self._cause()
        return f"{cause} {self._sum()}" if cause else f"{self._sum()} {_NO_SIMPLE_REASON}"


def _percent(prospect: Prospect) -> str:
    """A sample never shows 0% or 100%."""
    chance = float(prospect.chance.mean())
    return "over 99%" if chance > 0.99 else "under 1%" if chance < 0.01 else f"{chance:.0%}"


def is_clearly_behind(points: Measure, chance: Measure | None) -> bool:
    return _is_real(points) if chance is None else chance.low > 0 and chance.mean >= _LEAST_CHANCE_GAP


def reason_for(study: Study, advised: str, card: str) -> Reason:
    pair, outcome, view = _Pair(study, advised, card), study.outcomes[card], study.view
    now = round(float(outcome.now.mean()), 5)
    return Reason(
        behind=pair.gap,
        wins_trick=round(_share(outcome, _won_by({view.seat})), 5),
        side_wins_trick=round(_share(outcome, _won_by(_side_of(view))), 5),
        now=now,
        later=round(measure_of(outcome.lead.tolist()).mean - now, 5),
        why="" if card == advised else pair.why(),
        chance_behind=pair.chance_gap,
    )


def main_reason(study: Study, advised: str, reasons: Mapping[str, Reason]) -> str:
    """Which cards are as good as the advised one, and why the best of the rest is not."""
    view = study.view
    if study.prospects and is_certain(view, advised, lambda trick: decided_by(view, trick) == 1):
        return f"{in_words([advised])} wins the match."
    others = sorted(
        reasons.keys() - {advised}, key=lambda card: ((reasons[card].chance_behind or reasons[card].behind).mean, card)
    )
    if not others:
        return f"{in_words([advised])} is the only legal card."
    close = [card for card in others if not is_clearly_behind(reasons[card].behind, reasons[card].chance_behind)]
    sentences = [f"{in_words([advised, *close])} are close."] if close else []
    return " ".join(sentences + [reasons[card].why for card in others if card not in close][:1])
