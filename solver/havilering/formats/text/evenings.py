"""A sheet of numbered hands: the facts that hold for them all, the passing of the deal, and the running score."""

import datetime
import re
from itertools import product

from havilering.errors import ReadError
from havilering.formats.defaults import Defaults
from havilering.formats.plays import Sheet
from havilering.formats.text.drafts import Draft
from havilering.formats.text.forms import Facts
from havilering.rules.cards import SUIT_NAMES, seasonal_suit
from havilering.rules.game import Game
from havilering.rules.notation import shortened
from havilering.rules.standing import Scores, added

_FOR_EVERY_HAND = ("seasonal_suit", "date", "target", "rules", "ranks")
_VARIES = object()  # stands for a fact on which earlier hands differ
_YEAR_FIRST = re.compile(r"\D*[0-9]{4}\b")


def season_on(date: str, defaults: Defaults) -> str | None:
    """Return the suit in season on a typed date. Every reading of it must give the same one."""
    from dateutil import parser

    if not re.search("[0-9]", date):
        return None
    orders = [False] if _YEAR_FIRST.match(date) else [False, True]
    fillers = [datetime.datetime(2000, 1, 1), datetime.datetime(2000, 7, 28)]  # for the parts that it leaves out
    try:
        days = [
            parser.parse(date, default=each, dayfirst=order, ignoretz=True) for each, order in product(fillers, orders)
        ]
    except (ValueError, OverflowError):
        days = fillers
    if len(suits := {seasonal_suit("today", day.date()) for day in days}) > 1:
        raise ReadError(f"cannot tell the season from the date {shortened(date)}; add a line such as `Season: spring`")
    defaults.tell(f"{SUIT_NAMES[min(suits)]}s are taken to be in season, from the date {shortened(date)}")
    return min(suits)


def may_be_shared(name: str) -> ReadError:
    return ReadError(
        f"the {name.replace('_', ' ')} of another record may be meant for this one too; give each its own, "
        "or number the hands of a match, as in `Hand 2`, and put the facts that they share above the first"
    )


class Evening:
    def __init__(self, defaults: Defaults) -> None:
        self._defaults = defaults
        self._shared: Facts = {}
        self._number: object = None  # of the latest hand
        self._dealer: int | None = None
        self._scores: Scores | None = None  # after the latest hand, while they are known and nobody has won
        self._seasons_named: set[bool] = set()  # whether the hands so far named theirs

    def _with_shared_facts(self, facts: Facts) -> Facts:
        has_its_own_date = "date" in facts and "date" in self._shared
        shared = {
            name: value for name, value in self._shared.items() if not (has_its_own_date and name == "seasonal_suit")
        }
        if varying := [name for name, value in shared.items() if value is _VARIES and name not in facts]:
            raise may_be_shared(varying[0])
        return shared | facts

    def facts_for(self, draft: Draft, is_before_hand_two: bool) -> Facts:
        """Return a play's facts, with those that it takes from the hands before."""
        number = draft.facts.get("label", 1 if is_before_hand_two else None)
        earlier, dealer, scores = self._number, self._dealer, self._scores
        self._number, self._dealer, self._scores = number, draft.facts.get("dealer"), None
        facts = dict(draft.facts) if None in (number, earlier) else self._with_shared_facts(draft.facts)
        for name in facts.keys() & _FOR_EVERY_HAND:
            self._shared[name] = facts[name] if self._shared.get(name, facts[name]) == facts[name] else _VARIES
        goes_on = isinstance(earlier, int) and number == earlier + 1
        if dealer is not None and not facts.keys() & {"dealer", "leader"}:
            if goes_on:
                facts["dealer"] = self._dealer = (dealer + 1) % 4
            elif not draft.rows or draft.rows[0].leader is None:
                raise may_be_shared("dealer")
        self._seasons_named.add(bool(facts.keys() & {"seasonal_suit", "date"}))
        if len(self._seasons_named) > 1 and self._defaults.suit is None:
            self._seasons_named = {True}
            raise may_be_shared("season")
        facts["match_scores"] = scores if goes_on else (0, 0) if number == 1 and is_before_hand_two else None
        return facts

    def add(self, sheet: Sheet) -> None:
        hand = sheet.record
        if isinstance(hand, Game) and hand.complete and hand.match_scores is not None and sheet.match_winner is None:
            self._scores = added(hand.match_scores, hand.scores)
