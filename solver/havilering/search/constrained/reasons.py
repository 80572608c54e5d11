"""Short proofs that no game meets a wish, in the game's own words. They need no search."""

import functools
import operator
from collections.abc import Iterator
from itertools import chain, combinations

from havilering.catalogue.tables import every_trick
from havilering.compiled.cards import card_set
from havilering.jit import bit, each_bit
from havilering.rules.cards import DECK, SUIT_NAMES, deck_of
from havilering.rules.combinations import combinations_in
from havilering.rules.house import Rules, definitions_of
from havilering.rules.notation import in_words
from havilering.search.constrained.plan import TOO_DEAR, Wish

_VERBS = {"15": "make fifteen", "31": "make thirty-one", "Pair": "make a pair", "Prial": "make a prial"}


def _cards_in(cards: int) -> list[str]:
    return [DECK[card] for card in each_bit(cards)]


def _groups(wish: Wish) -> list[int]:
    """Sets of cards that must share a trick."""
    groups: list[int] = []
    for cards in filter(None, [*wish.domains.required.tolist(), *wish.pins]):
        joined = functools.reduce(operator.or_, (group for group in groups if group & cards), cards)
        groups = [*(group for group in groups if not group & cards), joined]
    return groups


def _misplaced_cards(wish: Wish) -> Iterator[str]:
    domains = wish.domains
    groups = _groups(wish)
    for (first, held), (second, other) in combinations(enumerate(domains.held.tolist()), 2):
        if held & other:
            yield f"seats {first} and {second} would both hold {in_words(_cards_in(held & other))}"
    for (first, required), (second, other) in combinations(enumerate(domains.required.tolist(), 1), 2):
        for group in groups:
            if group & required and group & other:
                yield f"{in_words(_cards_in(group & required)[:1])} would be in both trick {first} and trick {second}"
    for group in groups:
        if group.bit_count() > 4:
            yield f"{in_words(_cards_in(group))} would be in one trick"
    for seat, held in enumerate(domains.held.tolist()):
        if held.bit_count() > wish.tricks:
            yield f"seat {seat} would hold {held.bit_count()} cards"
        for group in groups:
            if (group & held).bit_count() > 1:
                yield f"seat {seat} would play {in_words(_cards_in(group & held))} to one trick"


def _impossible_winners(wish: Wish) -> Iterator[str]:
    domains = wish.domains
    winners = domains.winners[: wish.tricks].tolist()
    for turn, seats in enumerate(winners, 1):
        if not seats:
            yield f"trick {turn} would have two winners"
    jack = card_set(["J" + wish.suit]) & wish.deck
    with_jack = [seats for seats, cards in zip(winners, domains.cards, strict=False) if (cards & jack).any()]
    dealer = wish.request.dealer
    if with_jack and wish.jack_costs[dealer] > min(wish.target, TOO_DEAR - 1) and set(with_jack) == {bit(dealer)}:
        yield "the dealer would win Jack Havel"


def _broken_voids(wish: Wish) -> Iterator[str]:
    for constraint in (each for each in wish.constraints if each.option == "play"):
        (number,), led = constraint.tricks, constraint.cards[0][1]
        out = sum(card[1] != led for card in constraint.cards)
        for later, cards in enumerate(wish.domains.required.tolist()[number:], number + 1):
            if len(of_suit := [card for card in _cards_in(cards) if card[1] == led]) > 4 - out:
                yield (
                    f"trick {number} would leave only {4 - out} of the seats with {SUIT_NAMES[led]}s, "
                    f"too few to play {in_words(of_suit)} to trick {later}"
                )


def _least_points(cards: int, rules: Rules) -> int:
    every = every_trick(rules)
    return int(every.points[every.sets & cards == cards].min())


def _what_scores(cards: list[str], rules: Rules) -> str:
    """Why every trick with these cards scores."""
    others = [card for card in deck_of(rules.ranks) if card not in cards][: 4 - len(cards)]
    trick = [*cards, *others]
    for category, places in combinations_in(trick, definitions_of(rules)):
        if rules[category] and max(places) < len(cards):
            makers = in_words(trick[place] for place in places)
            return (
                f"{makers} {_VERBS.get(category, 'would be a flush' if category == 'Flush' else f'score {category}')}"
            )
    return f"every trick with {in_words(cards)} scores"


def _excess_points(wish: Wish) -> Iterator[str]:
    room = wish.target - min(wish.jack_costs)
    if room < 0:
        yield f"every game scores at least {wish.certain_points + min(wish.jack_costs)}"
    least = {group: _least_points(group, wish.rules) for group in _groups(wish)}
    # Two groups that fit in one trick might share it, and its points.
    apart = [points for group, points in least.items() if group.bit_count() > 2]
    if max([sum(apart), *least.values()]) > room:
        causes = [_what_scores(_cards_in(group), wish.rules) for group, points in least.items() if points]
        yield "; ".join(causes) if wish.request.is_pointless else f"{'; '.join(causes)}, which takes the total too high"


def short_reason(wish: Wish) -> str | None:
    """Each test takes for granted that those before it found nothing."""
    for constraint in wish.constraints:
        if card_set(constraint.cards) & ~wish.deck or max(constraint.tricks, default=0) > wish.tricks:
            return f"the pack has only the ranks {wish.request.ranks}"
    return next(
        chain(_misplaced_cards(wish), _impossible_winners(wish), _broken_voids(wish), _excess_points(wish)), None
    )
