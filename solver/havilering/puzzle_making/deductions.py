"""Solving a rebuild puzzle as a person does, by named deductions and with no search.

Each deduction pencils in all that it can see, and yields each thing that it finds, with the facts that prove it. A
puzzle's clues and grade come from what they find and in what order, so that must not change. Their words may.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, permutations, product
from typing import NamedTuple

from havilering.puzzle_making.facts import OF_SUIT, Fact, as_set, cards_of, in_short, listed
from havilering.puzzle_making.grid import ContradictionError, Grid, placing
from havilering.results.puzzles import Clue, Grade, Step
from havilering.rules.cards import DEFAULT_DEALER, SEATS, SUIT_NAMES
from havilering.rules.notation import in_words

_MOST_OPEN_SEATS = 3  # in a trick whose ways a person would list
_MOST_SUPPOSED_STEPS = 6


class Inference(NamedTuple):
    deduction: str
    text: str
    gives: Sequence[Fact]
    because: Sequence[Fact]


Deduction = Callable[[Grid], Iterator[Inference]]


def _with_reasons(conclusion: str, facts: Iterable[Fact], turn: int | None) -> str:
    reasons = in_short(facts, turn)
    return f"{conclusion}: {reasons}." if reasons else f"{conclusion}."


def a_card_names_its_trick(grid: Grid) -> Iterator[Inference]:
    for turn in grid.turns:
        if not grid.named[turn] and (card := max(grid.placed[turn])):
            fact = Fact("named", turn, (), grid.trick_with[card])
            grid.learn(fact, because := [placing(turn, grid.placed[turn].index(card), card)])
            text = f"Trick {turn + 1} holds {in_words([card])}, so it is {in_words(cards_of(fact.cards))}."
            yield Inference("A card names its trick", text, [fact], because)


def _fits(grid: Grid, trick: int, turn: int) -> bool:
    first, second, third, fourth = row = grid.possible[turn]
    return (first | second | third | fourth) & trick == trick and all(cards & trick for cards in row)


def _why_it_does_not_fit(grid: Grid, trick: int, turn: int) -> list[Fact]:
    if grid.named[turn]:
        return [grid.naming(turn)]
    row = grid.possible[turn]
    for seat in SEATS:
        if not row[seat] & trick:
            return grid.why_not(turn, seat, trick)
    unplayable = as_set(cards_of(trick & ~(row[0] | row[1] | row[2] | row[3]))[:1])
    return [fact for seat in SEATS for fact in grid.why_not(turn, seat, unplayable)]


def only_one_turn_is_left(grid: Grid) -> Iterator[Inference]:
    if not all(named or not any(row) for named, row in zip(grid.named, grid.placed, strict=True)):
        return  # the placed cards come first
    for trick in grid.tricks:
        if trick in grid.named:
            continue
        turns = [turn for turn in grid.turns if not grid.named[turn] and _fits(grid, trick, turn)]
        if len(turns) > 1:
            continue
        cards = in_words(cards_of(trick))
        because = [fact for turn in grid.turns if turn not in turns for fact in _why_it_does_not_fit(grid, trick, turn)]
        if not turns:
            raise ContradictionError(f"{cards} cannot be played in any trick: {in_short(because)}", because)
        grid.learn(fact := Fact("named", turns[0], (), trick), because)
        text = _with_reasons(f"{cards} can only be trick {turns[0] + 1}", because, None)
        yield Inference("Only one place is left", text, [fact], because)


def only_one_place_is_left(grid: Grid) -> Iterator[Inference]:
    for turn in grid.turns:
        row = grid.possible[turn]
        for seat in grid.open_seats(turn):
            others = row[seat - 1] | row[seat - 2] | row[seat - 3]
            if row[seat].bit_count() == 1:
                (card,) = cards_of(row[seat])
                conclusion = f"In trick {turn + 1}, only {in_words([card])} is left for seat {seat}"
                because = grid.why_not(turn, seat, ~row[seat])
            elif grid.named[turn] and row[seat] & ~others:
                card = cards_of(row[seat] & ~others)[0]
                conclusion = f"In trick {turn + 1}, only seat {seat} can play {in_words([card])}"
                ruled_out = (grid.why_not(turn, other, as_set([card])) for other in SEATS if other != seat)
                because = [grid.naming(turn), *chain.from_iterable(ruled_out)]
            else:
                continue
            grid.learn(fact := placing(turn, seat, card), because)
            is_found_already = because[-1:] == [fact._replace(kind="among")]
            text = (
                f"In trick {turn + 1}, trying each way left seat {seat} only {in_words([card])}."
                if is_found_already
                else _with_reasons(conclusion, because, turn)
            )
            yield Inference("Only one place is left", text, [fact], because)


def the_winner_leads(grid: Grid) -> Iterator[Inference]:
    for turn, cards in enumerate(grid.placed):
        if not all(cards) or len(winners := {grid.winner(cards, leader) for leader in grid.leaders[turn]}) > 1:
            continue
        (winner,) = winners
        wins_jack = winner == DEFAULT_DEALER and "J" + grid.suit in cards
        if grid.leaders[turn + 1] == winners and not wins_jack:
            continue
        because = [*grid.placings(turn), *grid.why_leaders[turn]]
        wins = f"wins trick {turn + 1} with {in_words([cards[winner]])}"
        if wins_jack:
            raise ContradictionError(f"the dealer {wins}, and so wins Jack Havel", because)
        try:
            grid.learn(fact := Fact("leads", turn + 1, (winner,)))
        except ContradictionError as error:
            raise ContradictionError(
                f"seat {winner} {wins}, though {in_short(error.facts)}", [*because, *error.facts]
            ) from None
        if turn + 1 in grid.turns:
            yield Inference("The winner leads", f"Seat {winner} {wins}, and leads trick {turn + 2}.", [fact], because)


def _led(grid: Grid, turn: int, suit: str) -> str:
    return f"Seat {min(grid.leaders[turn])} leads {SUIT_NAMES[suit]}s to trick {turn + 1}"


def a_void_lasts(grid: Grid) -> Iterator[Inference]:
    for turn in grid.turns:
        if (suit := grid.led_suit(turn)) is None:
            continue
        for seat in SEATS:
            if grid.possible[turn][seat] & OF_SUIT[suit] or (turn, seat) in grid.voids_noted:
                continue
            grid.voids_noted.add((turn, seat))
            because = [*grid.why_led(turn, suit), *grid.why_not(turn, seat, OF_SUIT[suit])]
            if grid.learn(fact := Fact("void", turn, (seat,), OF_SUIT[suit]), because):
                plays = in_words(cards_of(grid.possible[turn][seat]), "or") if grid.named[turn] else "another suit"
                text = (
                    f"{_led(grid, turn, suit)} and seat {seat} plays {plays}, so it plays no {SUIT_NAMES[suit]} later."
                )
                yield Inference("A void lasts", text, [fact], because)


def a_holder_must_follow(grid: Grid) -> Iterator[Inference]:
    for turn in grid.turns:
        if (suit := grid.led_suit(turn)) is None:
            continue
        for seat in grid.open_seats(turn):
            if grid.possible[turn][seat] & ~OF_SUIT[suit] and (later := grid.later_card(turn, seat, suit)):
                because = [*grid.why_led(turn, suit), later]
                grid.learn(fact := Fact("follows", turn, (seat,), OF_SUIT[suit]), because)
                holds = f"seat {seat} still holds {in_words(cards_of(later.cards))} for trick {later.turn + 1}"
                yield Inference(
                    "A holder must follow", f"{_led(grid, turn, suit)} and {holds}, so it follows.", [fact], because
                )


class _Ways:
    """The ways to play a named trick that break no rule, and what is wrong with the others."""

    def __init__(self, grid: Grid, turn: int) -> None:
        self._grid, self._turn = grid, turn
        self.legal: list[tuple[list[str], int, int]] = []  # the cards by seat, the leader and the winner
        self.faults: dict[str, Sequence[Fact]] = {}
        seats = grid.open_seats(turn)
        for order in permutations(card for card in cards_of(grid.named[turn]) if card not in grid.placed[turn]):
            cards = grid.placed[turn].copy()
            for seat, card in zip(seats, order, strict=True):
                cards[seat] = card
            if barred := [seat for seat in seats if not grid.possible[turn][seat] & as_set([cards[seat]])]:
                facts = grid.why_not(turn, barred[0], as_set([cards[barred[0]]]))
                self.faults[in_short(facts)] = facts
                continue
            for leader in sorted(grid.leaders[turn]):
                self._try(cards, leader)

    def _try(self, cards: list[str], leader: int) -> None:
        grid, turn, led = self._grid, self._turn, cards[leader][1]
        for seat in SEATS:
            if cards[seat][1] != led and (later := grid.later_card(turn, seat, led)):
                holds = f"{in_words(cards_of(later.cards))} for trick {later.turn + 1}"
                self.faults[f"seat {seat} holds {holds}, so must follow {SUIT_NAMES[led]}s"] = [later]
                return
        winner = grid.winner(cards, leader)
        if winner not in grid.leaders[turn + 1]:
            self.faults[f"the winner must be seat {listed(sorted(grid.leaders[turn + 1]), 'or')}"] = grid.why_leaders[
                turn + 1
            ]
        elif winner == DEFAULT_DEALER and "J" + grid.suit in cards:
            self.faults["the dealer must not win Jack Havel"] = ()
        else:
            self.legal.append((cards, leader, winner))

    @property
    def because(self) -> list[Fact]:
        grid, turn = self._grid, self._turn
        return [grid.naming(turn), *grid.placings(turn), *grid.why_leaders[turn], *chain(*self.faults.values())]

    def findings(self) -> Iterator[tuple[Fact, str]]:
        """What all the legal ways have in common."""
        cards, leaders, winners = zip(*self.legal, strict=True)
        for seat in self._grid.open_seats(self._turn):
            played = as_set({way[seat] for way in cards})
            yield Fact("among", self._turn, (seat,), played), f"seat {seat} plays {in_words(cards_of(played), 'or')}"
        for turn, seats, verb in ((self._turn, leaders, "leads"), (self._turn + 1, winners, "wins")):
            if turn in self._grid.turns:
                yield Fact("leads", turn, tuple(sorted(set(seats)))), f"seat {listed(sorted(set(seats)), 'or')} {verb}"


def try_each_way(grid: Grid) -> Iterator[Inference]:
    for turn in grid.turns:
        is_settled = all(grid.placed[turn]) and len(grid.leaders[turn]) == 1
        if is_settled or not grid.named[turn] or len(grid.open_seats(turn)) > _MOST_OPEN_SEATS:
            continue
        ways = _Ways(grid, turn)
        because, faults = ways.because, "; ".join(ways.faults)
        if not ways.legal:
            raise ContradictionError(f"every way to play trick {turn + 1} breaks one of these: {faults}", because)
        if found := {fact: words for fact, words in ways.findings() if grid.learn(fact)}:
            count = {1: "the one way", 2: "both ways"}.get(len(ways.legal), f"all {len(ways.legal)} ways")
            text = f"In {count} to play trick {turn + 1} by the rules, {'; '.join(found.values())}."
            yield Inference(
                "Try each way", text + f" The others fail, since {faults}." * bool(faults), list(found), because
            )


_EASY: tuple[Deduction, ...] = (
    a_card_names_its_trick,
    only_one_turn_is_left,
    only_one_place_is_left,
    the_winner_leads,
    a_void_lasts,
    a_holder_must_follow,
)


def _easy_steps(grid: Grid) -> Iterator[Inference]:
    is_changing = True
    while is_changing:
        is_changing = False
        for step in chain.from_iterable(deduction(grid) for deduction in _EASY):
            is_changing = True
            yield step


def _plain_steps(grid: Grid, may_try_ways: bool) -> Iterator[Inference]:
    """The harder deduction is used once at a time, and only when the easy ones have run out."""
    yield from _easy_steps(grid)
    while may_try_ways and not grid.is_full and (step := next(try_each_way(grid), None)):
        yield step
        yield from _easy_steps(grid)


def _refutation(grid: Grid, supposition: Fact) -> tuple[str, list[Fact]] | None:
    """In words, with only the steps that the contradiction needs; and the facts from before that it rests on."""
    supposed = grid.copy()
    steps: list[Inference] = []
    try:
        supposed.learn(supposition)
        for step in islice(_plain_steps(supposed, may_try_ways=True), _MOST_SUPPOSED_STEPS):
            steps.append(step)
    except ContradictionError as error:
        texts, needed = [f"But then {error}."], list(error.facts)
        for step in reversed(steps):
            if not set(step.gives).isdisjoint(needed):
                texts.insert(0, step.text)
                needed = [fact for fact in needed if fact not in step.gives] + list(step.because)
        return " ".join(texts), [fact for fact in needed if fact != supposition]
    return None


def suppose_that(grid: Grid) -> Iterator[Inference]:
    """Where a seat has just two cards to choose from, one of which soon leads to a contradiction."""
    for turn, seat in product(grid.turns, SEATS):
        if len(cards := cards_of(grid.possible[turn][seat])) != 2:
            continue
        for card, other in (cards, cards[::-1]):
            if refutation := _refutation(grid, placing(turn, seat, card)):
                two_left = grid.why_not(turn, seat, ~as_set(cards))
                choice = _with_reasons(f"Seat {seat} plays {in_words(cards, 'or')} to trick {turn + 1}", two_left, turn)
                supposed = f"Suppose that it plays {in_words([card])}. {refutation[0]}"
                text = f"{choice} {supposed} So it plays {in_words([other])}."
                grid.learn(fact := placing(turn, seat, other))
                yield Inference("Suppose that", text, [fact], [*two_left, *refutation[1]])
                return


def reasoned_out(grid: Grid, hardest: Grade) -> list[Inference] | None:
    """The inferences that fill the grid, or None if it needs more than this grade allows."""
    steps = list(_plain_steps(grid, may_try_ways=hardest != "easy"))
    if hardest == "hard" and not grid.is_full:
        steps += [*suppose_that(grid), *_plain_steps(grid, may_try_ways=True)]
    return steps if grid.is_full else None


def as_steps(inferences: Sequence[Inference]) -> tuple[Step, ...]:
    given_by = {fact: index for index, inference in enumerate(inferences) for fact in inference.gives}
    steps = []
    for deduction, text, (first, *_), because in inferences:
        placed = Clue(first.turn + 1, first.seats[0], cards_of(first.cards)[0]) if first.kind == "placed" else None
        rests_on = tuple(sorted({given_by[fact] for fact in because if fact in given_by}))
        steps.append(Step(deduction, text, placed, tuple(dict.fromkeys(map(str, because))), rests_on))
    return tuple(steps)


def grade_of(steps: Iterable[Inference]) -> Grade:
    used = {step.deduction for step in steps}
    return "hard" if "Suppose that" in used else "medium" if "Try each way" in used else "easy"
