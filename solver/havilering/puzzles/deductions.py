"""Solving a rebuild puzzle as a person does, by named deductions and with no search.

Each deduction pencils in all that it can see, and yields a step for each thing that it finds. A puzzle's clues and
grade come from these, so they must not change.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, permutations, product

from havilering.puzzles.grid import OF_SUIT, ContradictionError, Grid, as_set, cards_of
from havilering.results.puzzles import Grade, Step
from havilering.rules.cards import CARD_INDEX, DEFAULT_DEALER, SEATS, SUIT_NAMES
from havilering.rules.notation import in_words

_MOST_OPEN_SEATS = 3  # in a trick whose ways a person would list
_MOST_SUPPOSED_STEPS = 6

Deduction = Callable[[Grid], Iterator[Step]]


def _seats_text(seats: set[int]) -> str:
    return f"seat {' or '.join(map(str, sorted(seats)))}"


def a_card_names_its_trick(grid: Grid) -> Iterator[Step]:
    for turn in grid.turns:
        if not grid.named[turn] and (card := max(grid.placed[turn])):
            grid.name(turn, grid.trick_with[card])
            text = f"Trick {turn + 1} holds {in_words([card])}, so it is {in_words(cards_of(grid.named[turn]))}."
            yield Step("A card names its trick", text)


def _fits(grid: Grid, trick: int, turn: int) -> bool:
    first, second, third, fourth = row = grid.possible[turn]
    return (first | second | third | fourth) & trick == trick and all(cards & trick for cards in row)


def only_one_turn_is_left(grid: Grid) -> Iterator[Step]:
    if not all(named or not any(row) for named, row in zip(grid.named, grid.placed, strict=True)):
        return  # the placed cards come first
    for trick in grid.tricks:
        if trick in grid.named:
            continue
        turns = [turn for turn in grid.turns if not grid.named[turn] and _fits(grid, trick, turn)]
        if not turns:
            raise ContradictionError(f"{in_words(cards_of(trick))} cannot be played in any trick")
        if len(turns) == 1:
            grid.name(turns[0], trick)
            yield Step("Only one place is left", f"{in_words(cards_of(trick))} can only be trick {turns[0] + 1}.")


def only_one_place_is_left(grid: Grid) -> Iterator[Step]:
    for turn in grid.turns:
        row = grid.possible[turn]
        for seat in grid.open_seats(turn):
            others = row[seat - 1] | row[seat - 2] | row[seat - 3]
            if row[seat].bit_count() == 1:
                (card,) = cards_of(row[seat])
                text = f"In trick {turn + 1}, only {in_words([card])} is left for seat {seat}."
            elif grid.named[turn] and row[seat] & ~others:
                card = cards_of(row[seat] & ~others)[0]
                text = f"In trick {turn + 1}, only seat {seat} can play {in_words([card])}."
            else:
                continue
            yield Step("Only one place is left", text, grid.place(turn, seat, card))


def the_winner_leads(grid: Grid) -> Iterator[Step]:
    for turn, cards in enumerate(grid.placed):
        if not all(cards):
            continue
        winners = {grid.winner(cards, leader) for leader in grid.leaders[turn]}
        if winners == {DEFAULT_DEALER} and "J" + grid.suit in cards:
            raise ContradictionError("the dealer wins Jack Havel")
        if len(winners) == 1 and grid.keep_leaders(turn + 1, winners) and turn + 1 in grid.turns:
            (winner,) = winners
            text = f"Seat {winner} wins trick {turn + 1} with {in_words([cards[winner]])}, and leads trick {turn + 2}."
            yield Step("The winner leads", text)


def a_void_lasts(grid: Grid) -> Iterator[Step]:
    for turn in grid.turns:
        if (suit := grid.led_suit(turn)) is None:
            continue
        for seat in SEATS:
            if grid.possible[turn][seat] & OF_SUIT[suit] or (turn, seat) in grid.voids_noted:
                continue
            grid.voids_noted.add((turn, seat))
            if sum(grid.keep(later, seat, ~OF_SUIT[suit]) for later in grid.turns[turn + 1 :]):
                text = f"Seat {seat} does not follow {SUIT_NAMES[suit]}s in trick {turn + 1}, so it plays none later."
                yield Step("A void lasts", text)


def a_holder_must_follow(grid: Grid) -> Iterator[Step]:
    for turn in grid.turns:
        if (suit := grid.led_suit(turn)) is None:
            continue
        for seat in grid.open_seats(turn):
            if (card := grid.later_card(turn, seat, suit)) and grid.keep(turn, seat, OF_SUIT[suit]):
                holds = f"Seat {seat} still holds {in_words([card])}"
                text = f"{holds}, so it follows {SUIT_NAMES[suit]}s in trick {turn + 1}."
                yield Step("A holder must follow", text)


def _ways(grid: Grid, turn: int) -> Iterator[tuple[list[str], int, int]]:
    """Each way to play a named trick that breaks no rule: its cards by seat, its leader and its winner."""
    seats = grid.open_seats(turn)
    held_later = [{row[seat][1:] for row in grid.placed[turn + 1 :]} for seat in SEATS]
    for order in permutations(card for card in cards_of(grid.named[turn]) if card not in grid.placed[turn]):
        cards = grid.placed[turn].copy()
        for seat, card in zip(seats, order, strict=True):
            cards[seat] = card
        if not all(grid.possible[turn][seat] >> CARD_INDEX[cards[seat]] & 1 for seat in seats):
            continue
        for leader in grid.leaders[turn]:
            led = cards[leader][1]
            if any(card[1] != led and led in suits for card, suits in zip(cards, held_later, strict=True)):
                continue
            winner = grid.winner(cards, leader)
            if winner in grid.leaders[turn + 1] and not (winner == DEFAULT_DEALER and "J" + grid.suit in cards):
                yield cards, leader, winner


def try_each_way(grid: Grid) -> Iterator[Step]:
    for turn in grid.turns:
        is_settled = all(grid.placed[turn]) and len(grid.leaders[turn]) == 1
        if is_settled or not grid.named[turn] or len(grid.open_seats(turn)) > _MOST_OPEN_SEATS:
            continue
        if not (ways := list(_ways(grid, turn))):
            raise ContradictionError(f"trick {turn + 1} cannot be played")
        found = []
        for seat in grid.open_seats(turn):
            if grid.keep(turn, seat, as_set({cards[seat] for cards, _, _ in ways})):
                found.append(f"seat {seat} plays {in_words(cards_of(grid.possible[turn][seat]), 'or')}")
        if grid.keep_leaders(turn, {leader for _, leader, _ in ways}):
            found.append(f"{_seats_text(grid.leaders[turn])} leads")
        if turn + 1 in grid.turns and grid.keep_leaders(turn + 1, {winner for _, _, winner in ways}):
            found.append(f"{_seats_text(grid.leaders[turn + 1])} wins")
        if found:
            count = {1: "the one way", 2: "both ways"}.get(len(ways), f"all {len(ways)} ways")
            yield Step("Try each way", f"In {count} to play trick {turn + 1} by the rules, {'; '.join(found)}.")


_EASY: tuple[Deduction, ...] = (
    a_card_names_its_trick,
    only_one_turn_is_left,
    only_one_place_is_left,
    the_winner_leads,
    a_void_lasts,
    a_holder_must_follow,
)


def _easy_steps(grid: Grid) -> Iterator[Step]:
    is_changing = True
    while is_changing:
        is_changing = False
        for step in chain.from_iterable(deduction(grid) for deduction in _EASY):
            is_changing = True
            yield step


def _plain_steps(grid: Grid, may_try_ways: bool) -> Iterator[Step]:
    """The harder deduction is used once at a time, and only when the easy ones have run out."""
    yield from _easy_steps(grid)
    while may_try_ways and not grid.is_full and (step := next(try_each_way(grid), None)):
        yield step
        yield from _easy_steps(grid)


def _refutation(grid: Grid, turn: int, seat: int, card: str) -> str | None:
    supposed = grid.copy()
    texts = []
    try:
        supposed.place(turn, seat, card)
        for step in islice(_plain_steps(supposed, may_try_ways=True), _MOST_SUPPOSED_STEPS):
            texts.append(step.text)
    except ContradictionError as error:
        return " ".join([*texts, f"But then {error}."])
    return None


def suppose_that(grid: Grid) -> Iterator[Step]:
    """Where a seat has just two cards to choose from, one of which soon leads to a contradiction."""
    for turn, seat in product(grid.turns, SEATS):
        if len(cards := cards_of(grid.possible[turn][seat])) != 2:
            continue
        for card, other in (cards, cards[::-1]):
            if refutation := _refutation(grid, turn, seat, card):
                start = f"Suppose that seat {seat} plays {in_words([card])} to trick {turn + 1}."
                text = f"{start} {refutation} So it plays {in_words([other])}."
                yield Step("Suppose that", text, grid.place(turn, seat, other))
                return


def reasoned_out(grid: Grid, hardest: Grade) -> list[Step] | None:
    """The steps that fill the grid, or None if it needs more than this grade allows."""
    steps = list(_plain_steps(grid, may_try_ways=hardest != "easy"))
    if hardest == "hard" and not grid.is_full:
        steps += [*suppose_that(grid), *_plain_steps(grid, may_try_ways=True)]
    return steps if grid.is_full else None


def grade_of(steps: Iterable[Step]) -> Grade:
    used = {step.deduction for step in steps}
    return "hard" if "Suppose that" in used else "medium" if "Try each way" in used else "easy"
