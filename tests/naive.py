"""Short, slow twins of the kernels, on the plain Python rules alone."""

import functools
import math
from itertools import combinations, groupby, permutations, product

from havilering.rules.house import STANDARD
from havilering.rules.tricks import combination_points, legal_cards, played_categories, points_of, winning_position


def partitions(cards, rules):
    if not cards:
        yield ()
        return
    for others in combinations(cards[1:], 3):
        if not combination_points(trick := (cards[0], *others), rules):
            yield from ((trick, *rest) for rest in partitions([card for card in cards if card not in trick], rules))


def playable(tricks, jack_winners, leader=0, voids=frozenset()):
    return next(games(tricks, jack_winners, leader, voids), None) is not None


def _moves(deal, hands, leader, trick):
    """Each legal card, with the points that it gives each side and the position after it."""
    seat = (leader + len(trick)) % 4
    for card in legal_cards(hands[seat], trick):
        rest, grown = tuple(hand - {card} for hand in hands), (*trick, card)
        if len(grown) < 4:
            yield card, (0, 0), (rest, leader, grown)
            continue
        winner = (leader + winning_position(grown, deal.rules, deal.seasonal_suit)) % 4
        names = played_categories(
            grown, deal.seasonal_suit, dealer_won=winner == deal.dealer, last=not any(rest), rules=deal.rules
        )
        points = points_of(names, deal.rules)
        yield card, (0, points) if winner % 2 else (points, 0), (rest, winner, ())


def _start(deal):
    return tuple(map(frozenset, deal.hands)), deal.first_seat, deal.trick


def card_values(deal, goal):
    """The value of each legal card, by trying everything."""
    ours, theirs = {"duel": (1, -1), "side": (1 - deal.turn % 2, deal.turn % 2)}.get(goal, (1, 1))

    def values(*position):
        return {card: ours * even + theirs * odd + best(*after) for card, (even, odd), after in _moves(deal, *position)}

    @functools.cache
    def best(hands, leader, trick):
        wants_more = goal == "max" or (goal != "min" and (leader + len(trick)) % 2 == (ours == 0))
        return (max if wants_more else min)(values(hands, leader, trick).values(), default=0)

    return values(*_start(deal))


def tricks_from(deal):
    """A function from (hands, leader) to every legal trick, as (cards, points without Last, winner)."""

    @functools.cache
    def scored(cards, leader):
        winner = (leader + winning_position(cards, deal.rules, deal.seasonal_suit)) % 4
        names = played_categories(
            cards, deal.seasonal_suit, dealer_won=winner == deal.dealer, last=False, rules=deal.rules
        )
        return cards, points_of(names, deal.rules), winner

    def tricks(hands, leader):
        for led in hands[leader]:
            replies = (legal_cards(hands[(leader + place) % 4], [led]) for place in (1, 2, 3))
            yield from (scored(cards, leader) for cards in product([led], *replies))

    return tricks


def values(deal):
    """The value for each goal of a position at the start of a trick, by a memoised search with no pruning."""
    tricks, last = tricks_from(deal), deal.rules["Last"]

    def minimax(results, seat, place=0):
        """`results` maps the rest of a trick's cards to a duel value."""
        if place == 4:
            return results[0][1]
        groups = groupby(results, key=lambda result: result[0][place])
        return (min if (seat + place) % 2 else max)(minimax(list(group), seat, place + 1) for _, group in groups)

    @functools.cache
    def solve(cards_left, leader):
        if not cards_left:
            return last, last, -last if leader % 2 else last
        hands = [[card for card in hand if card in cards_left] for hand in deal.hands]
        totals, duels = [], []
        for cards, points, winner in tricks(hands, leader):
            least, greatest, duel = solve(cards_left.difference(cards), winner)
            totals += [points + least, points + greatest]
            duels.append((cards, duel + (-points if winner % 2 else points)))
        return min(totals), max(totals), minimax(duels, leader)

    return dict(zip(("min", "max", "duel"), solve(frozenset().union(*deal.hands), deal.first_seat), strict=True))


def candidates(deal):
    """Every trick of one card from each seat, as (cards by seat, a seat that can win it, points without Last)."""
    for cards in product(*deal.hands):
        for winner in {
            (leader + winning_position(cards[leader:] + cards[:leader], deal.rules, deal.seasonal_suit)) % 4
            for leader in range(4)
        }:
            names = played_categories(
                cards, deal.seasonal_suit, dealer_won=winner == deal.dealer, last=False, rules=deal.rules
            )
            yield cards, winner, points_of(names, deal.rules)


def best_partition(deal):
    """The most points of candidates that use each card once."""
    tricks = list(candidates(deal))

    @functools.cache
    def best(left):
        fitting = [(cards, points) for cards, _, points in tricks if left.issuperset(cards) and min(left) in cards]
        return max((points + best(left.difference(cards)) for cards, points in fitting), default=0)

    return best(frozenset().union(*deal.hands))


def lagrangian_bound(deal, multipliers, unit):
    """The best way to play the suits out, when each trick may be any of its suits and winner, plus the multipliers."""
    profits = {}
    for cards, winner, points in candidates(deal):
        kind = tuple(card[1] for card in cards), winner
        profits[kind] = max(profits.get(kind, -math.inf), unit * points - sum(map(multipliers.get, cards)))

    @functools.cache
    def longest(hands, leader):
        lengths = [] if hands[0] else [0]
        for (suits, winner), profit in profits.items():
            led = suits[leader]
            is_legal = all(
                suit in hand and (suit == led or led not in hand) for suit, hand in zip(suits, hands, strict=True)
            )
            if is_legal and (set(suits) not in ({"D", "S"}, {"H", "C"}) or suits[winner] == led):
                rest = tuple(hand.replace(suit, "", 1) for suit, hand in zip(suits, hands, strict=True))
                lengths.append(profit + longest(rest, winner))
        return max(lengths)

    suits_held = tuple("".join(sorted(card[1] for card in hand)) for hand in deal.hands)
    return longest(suits_held, deal.first_seat) + sum(multipliers[card] for hand in deal.hands for card in hand)


def lines_by_total(deal):
    """How many legal lines there are of each total."""

    @functools.cache
    def count(hands, leader, trick):
        found = {} if any(hands) else {0: 1}
        for _, points, after in _moves(deal, hands, leader, trick):
            for total, lines in count(*after).items():
                found[total + sum(points)] = found.get(total + sum(points), 0) + lines
        return found

    return count(*_start(deal))


@functools.cache
def fewest_flushes(hands):
    """`hands` are strings of suits, the leader's first. Any card of a suit that could win may win."""
    options = []
    for led in set(hands[0]):
        for suits in product(led, *({led} if led in hand else set(hand) for hand in hands[1:])):
            rest = [hand.replace(suit, "", 1) for hand, suit in zip(hands, suits, strict=True)]
            for high in range(4):
                winner = winning_position(
                    [("A" if place == high else "2345"[place]) + suit for place, suit in enumerate(suits)],
                    STANDARD,
                    "D",
                )
                options.append((len(set(suits)) == 1) + fewest_flushes((*rest[winner:], *rest[:winner])))
    return min(options, default=0)


def worlds(position):
    """Every way to give the unseen cards to the other seats that fits the voids shown."""
    voids = {
        (seat, trick.cards[0][1])
        for trick in position.as_game().tricks
        for card, seat in zip(trick.cards, trick.seats, strict=True)
        if card[1] != trick.cards[0][1]
    }
    others = [seat for seat in range(4) if seat != position.turn]

    def share(cards, seats):
        if not seats:
            yield {position.turn: frozenset(position.hands[position.turn])}
            return
        for hand in combinations(
            [card for card in cards if (seats[0], card[1]) not in voids], len(position.hands[seats[0]])
        ):
            yield from (
                {seats[0]: frozenset(hand), **rest} for rest in share([c for c in cards if c not in hand], seats[1:])
            )

    unseen = [card for seat in others for card in position.hands[seat]]
    return [tuple(world[seat] for seat in range(4)) for world in share(unseen, others)]


def games(tricks, jack_winners, leader=0, voids=frozenset(), rules=STANDARD, suit="D"):
    """Every way to play the tricks so that one of `jack_winners` takes the jack, as lists of (leader, cards)."""
    if not tricks:
        yield []
    for trick in tricks:
        for order in permutations(trick):
            plays = [((leader + place) % 4, card[1]) for place, card in enumerate(order)]
            winner, led = plays[winning_position(order, rules, suit)][0], order[0][1]
            if voids.isdisjoint(plays) and ("J" + suit not in trick or winner in jack_winners):
                shown = {(seat, led) for seat, own in plays if own != led}
                rest = games(
                    [other for other in tricks if other != trick], jack_winners, winner, voids | shown, rules, suit
                )
                yield from ([(leader, order), *later] for later in rest)
