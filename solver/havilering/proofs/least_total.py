"""The question "can this deal be played for so many points or fewer?" as a formula in conjunctive normal form.

The formula is exact: its solutions, projected on the `play` variables, are just the legal lines that score so few.
It is meant to be audited, so each rule is one short method. A variable is named by a tuple, and `-v` is "not v".
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, pairwise, permutations, product

from havilering.rules.cards import RANKS, SEATS, SUITS, Cards
from havilering.rules.deal import Deal
from havilering.rules.house import DEALERS_JACK, JACK, LAST, TRICK, Rules
from havilering.rules.tricks import combination_points
from havilering.rules.trumps import contending_suits

Item = dict[int, int]  # one part of the total: for each number of points, a variable that is true if it scores that


def _points_but_for_a_flush(cards: Cards, rules: Rules) -> int:
    return combination_points(cards, rules) - rules["Flush"] * (len({card[1] for card in cards}) == 1)


class LeastTotalFormula:
    def __init__(self, deal: Deal, at_most: int) -> None:
        self.deal, self.at_most = deal, at_most
        self.clauses: list[list[int]] = []
        self.variables: dict[tuple[object, ...], int] = {}
        self._hands = deal.hands_before_trick
        self._ranks = [sorted({card[0] for card in hand}, key=RANKS.index) for hand in self._hands]
        self._tricks = range(1, len(self._hands[0]) + 1)

        self._play_each_card_once()
        self._start_from_the_position()
        for trick in self._tricks:
            self._describe_cards(trick)
            self._follow_suit(trick)
            self._decide_winner(trick)
        self._limit_total()

    def _var(self, *name: object) -> int:
        return self.variables.setdefault(name, len(self.variables) + 1)

    def _add(self, *literals: int) -> None:
        self.clauses.append(list(literals))

    def _exactly_one(self, variables: Iterable[int]) -> None:
        self._add(*(listed := list(variables)))
        for one, other in combinations(listed, 2):
            self._add(-one, -other)

    def _means_any(self, variable: int, causes: Iterable[int]) -> None:
        self._add(-variable, *(listed := list(causes)))
        for cause in listed:
            self._add(-cause, variable)

    def _play_each_card_once(self) -> None:
        for hand in self._hands:
            for card in hand:
                self._exactly_one(self._var("play", trick, card) for trick in self._tricks)
            for trick in self._tricks:
                self._exactly_one(self._var("play", trick, card) for card in hand)

    def _start_from_the_position(self) -> None:
        for seat in SEATS:
            self._add(self._var("leads", 1, seat) * (1 if seat == self.deal.first_seat else -1))
        for card in self.deal.trick:
            self._add(self._var("play", 1, card))

    def _describe_cards(self, trick: int) -> None:
        """Name each seat's suit and rank, the suits present, and the suit that is led."""
        var = self._var
        for seat, hand in enumerate(self._hands):
            for suit in SUITS:
                self._means_any(
                    var("suit", trick, seat, suit), (var("play", trick, card) for card in hand if card[1] == suit)
                )
                self._add(-var("leads", trick, seat), -var("suit", trick, seat, suit), var("led", trick, suit))
            for rank in self._ranks[seat]:
                self._means_any(
                    var("rank", trick, seat, rank), (var("play", trick, card) for card in hand if card[0] == rank)
                )
        for suit in SUITS:
            self._means_any(var("present", trick, suit), (var("suit", trick, seat, suit) for seat in SEATS))
        self._exactly_one(var("led", trick, suit) for suit in SUITS)

    def _follow_suit(self, trick: int) -> None:
        """A seat follows the led suit unless it has used all that it held. ("used", t, seat, suit, k) says that it
        played at least k of the suit before trick t.
        """
        var = self._var
        for (seat, hand), suit in product(enumerate(self._hands), SUITS):
            held, plays_it = sum(card[1] == suit for card in hand), var("suit", trick, seat, suit)
            before, after = ([var("used", t, seat, suit, k) for k in range(held + 1)] for t in (trick, trick + 1))
            self._add(-var("led", trick, suit), plays_it, before[held])
            self._add(-before[held], -plays_it)
            self._add(before[0])
            for k in range(1, held + 1):
                if trick == 1:
                    self._add(-before[k])
                if trick == self._tricks[-1]:
                    self._add(after[k])
                self._add(-before[k], after[k])
                self._add(-before[k - 1], -plays_it, after[k])
                self._add(-after[k], before[k], plays_it)
                self._add(-after[k], before[k - 1])

    def _decide_winner(self, trick: int) -> None:
        """The highest card of a contending suit wins, and of equal ranks the last played. Its seat leads next."""
        var, rules = self._var, self.deal.rules
        for led, is_present in product(SUITS, product((True, False), repeat=4)):
            present = [suit for suit, is_there in zip(SUITS, is_present, strict=True) if is_there]
            if led in present:
                unless = [
                    -var("led", trick, led),
                    *(var("present", trick, suit) * (-1 if suit in present else 1) for suit in SUITS),
                ]
                contending = contending_suits(rules.trumps, self.deal.seasonal_suit, led + "".join(present))
                for suit in SUITS:
                    self._add(*unless, var("can win", trick, suit) * (1 if suit in contending else -1))
        for seat, suit in product(SEATS, SUITS):
            self._add(-var("suit", trick, seat, suit), -var("can win", trick, suit), var("contends", trick, seat))
            self._add(-var("suit", trick, seat, suit), var("can win", trick, suit), -var("leads", trick + 1, seat))
        self._exactly_one(var("leads", trick + 1, seat) for seat in SEATS)
        for winner, other in permutations(SEATS, 2):
            for own, rival in product(self._ranks[winner], self._ranks[other]):
                unless = [
                    -var("leads", trick + 1, winner),
                    -var("contends", trick, other),
                    -var("rank", trick, winner, own),
                    -var("rank", trick, other, rival),
                ]
                if RANKS.index(rival) > RANKS.index(own):
                    self._add(*unless)
                elif rival == own:
                    self._add(
                        *unless,
                        *(
                            var("leads", trick, leader)
                            for leader in SEATS
                            if (winner - leader) % 4 > (other - leader) % 4
                        ),
                    )

    def _scoring_tricks(self) -> Iterator[tuple[Sequence[tuple[object, ...]], int]]:
        """Yield what makes a trick score at least so much, apart from a flush: four ranks, or else four cards."""
        by_ranks: dict[tuple[str, ...], dict[Cards, int]] = defaultdict(dict)
        for cards in product(*self._hands):
            by_ranks[tuple(card[0] for card in cards)][cards] = _points_but_for_a_flush(cards, self.deal.rules)
        for ranks, points in by_ranks.items():
            if least := min(points.values()):
                yield [("rank", seat, rank) for seat, rank in enumerate(ranks)], least
            yield from (([("play", card) for card in cards], each) for cards, each in points.items() if each > least)

    def _items(self) -> Iterator[Item]:
        """Yield each trick's combinations and flush, and last whatever Jack Havel adds to its least."""
        var, rules, scoring = self._var, self.deal.rules, list(self._scoring_tricks())
        for trick in self._tricks:
            named = {name[:1] + name[2:]: number for name, number in self.variables.items() if name[1] == trick}
            costs = {points: var("costs", trick, points) for points in sorted({points for _, points in scoring})}
            self.clauses += [[*(-named[name] for name in names), costs[points]] for names, points in scoring]
            for suit in SUITS:
                self._add(*(-var("suit", trick, seat, suit) for seat in SEATS), var("flush", trick))
            yield from (costs, {rules["Flush"]: var("flush", trick)})
        if self._has_jack:
            for trick, seat in product(self._tricks, SEATS):
                if rules[DEALERS_JACK if seat == self.deal.dealer else JACK] > min(rules[JACK], rules[DEALERS_JACK]):
                    self._add(
                        -var("play", trick, "J" + self.deal.seasonal_suit),
                        -var("leads", trick + 1, seat),
                        var("dear jack", 0),
                    )
            yield {abs(rules[DEALERS_JACK] - rules[JACK]): var("dear jack", 0)}

    @property
    def _has_jack(self) -> bool:
        return any("J" + self.deal.seasonal_suit in hand for hand in self._hands)

    def _limit_total(self) -> None:
        """Add up the items with a sequential counter. ("sum", i, s) is true if the first i items score s or more."""
        rules = self.deal.rules
        certain = (
            rules[LAST] + len(self._tricks) * rules[TRICK] + self._has_jack * min(rules[JACK], rules[DEALERS_JACK])
        )
        room, sums = self.at_most - certain, {0: self._var("sum", 0, 0)}
        self._add(sums[0])
        if room < 0:
            self._add(-sums[0])
        for index, item in enumerate(self._items(), 1):
            reached = sorted(
                {*sums, *(so_far + points for so_far in sums for points in item if so_far + points <= room)}
            )
            after = {total: self._var("sum", index, total) for total in reached}
            for so_far, variable in sums.items():
                self._add(-variable, after[so_far])
                for points, scores_it in item.items():
                    self._add(-variable, -scores_it, *([after[so_far + points]] if so_far + points <= room else []))
            for lower, higher in pairwise(after.values()):
                self._add(-higher, lower)
            sums = after

    def plays(self) -> dict[tuple[int, str], int]:
        """Return the variable for each card in each trick, counting tricks from 1."""
        return {
            (trick, card): self._var("play", trick, card)
            for trick in self._tricks
            for hand in self._hands
            for card in hand
        }

    def line_in(self, true: set[int]) -> Cards:
        """Return the cards that a solution plays from the position, in order."""
        line = []
        for trick in self._tricks:
            leader = next(seat for seat in SEATS if self._var("leads", trick, seat) in true)
            for place in SEATS:
                line += [card for card in self._hands[(leader + place) % 4] if self._var("play", trick, card) in true]
        return tuple(line[len(self.deal.trick) :])

    def dimacs(self) -> str:
        lines = [f"c Havilering: satisfiable just if some legal line totals {self.at_most} or less"]
        lines += [f"c play {trick} {card} {variable}" for (trick, card), variable in self.plays().items()]
        lines.append(f"p cnf {len(self.variables)} {len(self.clauses)}")
        lines += [" ".join(map(str, [*clause, 0])) for clause in self.clauses]
        return "\n".join(lines) + "\n"
