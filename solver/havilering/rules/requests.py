"""A request: all that a user asks of a game. `solve`, `rebuild` and the extremes each make one."""

from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from havilering.base.wording import wording
from havilering.errors import CheckError, UsageError, require_choice, require_range
from havilering.rules.cards import DEFAULT_DEALER, RANKS, Cards, ranks_of, seasonal_suit
from havilering.rules.constraints import Constraint, Constraints, Given, Pinned, parse_constraints
from havilering.rules.deal import Deal
from havilering.rules.figures import Figure
from havilering.rules.game import Game
from havilering.rules.house import STANDARD, Rules, pack_for
from havilering.rules.partition import Partition, ranks_field
from havilering.rules.referee import as_partition
from havilering.rules.wants import FigureWant, WantTexts, parse_wants

JackWinner = Literal["other", "dealer", "any"]
JACK_CHOICES: tuple[JackWinner, ...] = get_args(JackWinner)

Want = Constraint | FigureWant

_MAX_TOTAL = 10**6


@dataclass(frozen=True)
class Request:
    """The tricks are pointless, or meet `where`, or are those of `partition`; or else they are free."""

    wants: tuple[Want, ...] = ()
    is_pointless: bool = False
    where: str | None = None
    partition: tuple[Cards, ...] = ()
    jack: JackWinner = "any"
    suit: str = "D"
    dealer: int = DEFAULT_DEALER
    ranks: str = RANKS
    rules: Rules = STANDARD

    @property
    def constraints(self) -> Constraints:
        return tuple(want for want in self.wants if isinstance(want, Constraint))

    @property
    def figure_wants(self) -> tuple[FigureWant, ...]:
        return tuple(want for want in self.wants if isinstance(want, FigureWant))

    @property
    def jack_clause(self) -> str:
        if self.jack == "dealer":
            return " with the dealer winning Jack Havel"
        return " without the dealer winning Jack Havel" if self.jack == "other" and "J" in self.ranks else ""

    @property
    def kind(self) -> str:
        """What is sought, apart from the wants, in words to follow "a" or "no"."""
        if self.partition:
            return f"game of these tricks{self.jack_clause}"
        of_ranks = f" of the ranks {self.ranks}" * (self.ranks != self.rules.ranks)
        if self.where is not None:
            return f"game{of_ranks} whose tricks all pass {wording().given('where', self.where)}"
        return "pointless game" + of_ranks if self.is_pointless else "game" + of_ranks

    @property
    def in_words(self) -> str:
        kind = (
            self.kind
            if self.is_pointless or self.where is not None or self.partition
            else f"{self.kind}, pointless or not,"
        )
        return f"{kind} that meets {' and '.join(map(str, self.wants))}" if self.wants else kind.removesuffix(",")

    def wanting(self, *more: Want) -> "Request":
        return replace(self, wants=(*self.wants, *more))

    def with_any_tricks(self) -> "Request":
        return replace(self, is_pointless=False, where=None, partition=())

    def unmet_by(self, game: Game) -> str | None:
        """Return the first thing that a legal, finished game fails to meet. It does not look at `where`."""
        jack_winners = [trick.winner for trick in game.tricks if "J" + self.suit in trick.cards]
        if (game.dealer, game.seasonal_suit, game.ranks, game.rules) != (
            self.dealer,
            self.suit,
            self.ranks,
            self.rules,
        ):
            return "the dealer, the season, the deck and the rules"
        if self.jack != "any" and (jack_winners == [game.dealer]) != (self.jack == "dealer"):
            return "the choice of who wins Jack Havel"
        if self.is_pointless and game.reduced_total:
            return "the wish for a pointless game"
        if self.partition and set(map(frozenset, self.partition)) != {frozenset(trick.cards) for trick in game.tricks}:
            return "the partition"
        return next((str(want) for want in self.wants if not want.is_met_by(game)), None)

    def require_met(self, game: Game) -> None:
        if fault := self.unmet_by(game):
            raise CheckError(f"the search made a game that does not meet {fault}")

    def to_json(self) -> dict[str, Any]:
        """The lists hold texts, as the options take them."""
        texts: dict[str, list[str]] = {}
        for want in self.wants:
            texts.setdefault(want.option if isinstance(want, Constraint) else "want", []).append(want.text)
        return {
            "pointless": self.is_pointless,
            **({} if self.where is None else {"where": self.where}),
            **({"partition": [list(trick) for trick in self.partition]} if self.partition else {}),
            **texts,
            "jack": self.jack,
            "seasonal_suit": self.suit,
            "dealer": self.dealer,
            **ranks_field(self.ranks),
        }


def parse_request(
    rules: Rules,
    season: str = "D",
    ranks: str | None = None,
    aim: Figure | None = None,
    *,
    where: str | None = None,
    want: WantTexts = (),
    total: int | None = None,
    pinned: Pinned = (),
    holds: Given = (),
    play: Given = (),
    at: Given = (),
    wins: Given = (),
) -> Request:
    """Read the options of `solve`. The game must be pointless, unless `where` is given or points are named."""
    pack = ranks_of(pack_for(rules, ranks))
    wants = parse_wants(want, rules, len(pack))
    if total is not None:
        wants += (FigureWant(Figure("total"), "=", require_range("the total", total, -_MAX_TOTAL, _MAX_TOTAL)),)
    if where is not None and not where.strip():
        raise UsageError(f'{wording().name("where")} is empty; give a condition such as "points = 2"')
    figures = [*(each.figure for each in wants), *filter(None, [aim])]
    is_pointless = where is None and all(figure.about != "points" for figure in figures)
    constraints = parse_constraints(pinned=pinned, holds=holds, play=play, at=at, wins=wins)
    jack: JackWinner = "other" if is_pointless else "any"
    return Request(
        (*constraints, *wants), is_pointless, where, (), jack, seasonal_suit(season), DEFAULT_DEALER, pack, rules
    )


def parse_rebuilding(
    record: Partition | Game | Deal,
    jack: str = "other",
    season: str | None = None,
    dealer: int | None = None,
    **wants: Any,
) -> Request:
    """Read the options of `rebuild`. A game supplies its own season and dealer, unless others are given."""
    partition = as_partition(record)
    own_suit, own_dealer = (record.seasonal_suit, record.dealer) if isinstance(record, Game) else ("D", DEFAULT_DEALER)
    return replace(
        parse_request(partition.rules, own_suit if season is None else season, partition.ranks, **wants),
        is_pointless=False,
        partition=partition.tricks,
        jack=require_choice("jack", jack, JACK_CHOICES),
        dealer=own_dealer if dealer is None else require_range("the dealer", dealer, 0, 3),
    )
