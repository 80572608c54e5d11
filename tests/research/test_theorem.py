import random
from collections import Counter
from itertools import combinations_with_replacement

import numpy as np
import pytest

import havilering
import naive
from havilering import CheckError, NoSolutionError, Partition, rebuild
from havilering.checking.checks import card_numbers
from havilering.rules.cards import DECK, deck_of
from havilering.runtime.limits import Budget
from havilering.search.rebuild.backtracking import JACK_WINNERS
from havilering.search.rebuild.games import rebuild_array
from havilering.search.shared.methods import YES
from research.theorem import proof
from research.theorem.kinds import Kind, kinds_in
from research.theorem.proof import Theorem


def test_the_kinds():
    assert [len(kinds_in(scope)) for scope in ("pointless", "untied", "all")] == [34, 38, 49]
    assert {Kind.of(trick.cards) for trick in havilering.tricks(pointless=True)} == set(kinds_in("pointless"))
    assert all(Kind.of([DECK[card] for card in kind.example()]) == kind for kind in kinds_in("all"))


def test_the_theorem_on_a_small_deck():
    outcome = Theorem("pointless", 7).prove()
    assert (outcome.failures, outcome.multisets) == ([], Theorem("pointless", 7).size)
    assert outcome.multisets / 4 <= outcome.searched <= outcome.games


def test_the_multisets_match_plain_enumeration():
    balanced = [
        kinds
        for kinds in combinations_with_replacement(kinds_in("all"), 3)
        if set(Counter(suit for kind in kinds for suit in kind.suits).values()) == {3}
    ]
    assert Theorem("all", 3).prove().multisets == len(balanced)


def test_a_counterexample_is_found_where_there_is_one():
    ((kinds, jack_kind),) = Theorem("all", 1).prove().failures
    four_jacks = ("JD", "JH", "JS", "JC")
    assert kinds == [jack_kind] == [Kind.of(four_jacks)]
    with pytest.raises(NoSolutionError):
        rebuild(Partition((four_jacks,)))


def test_tricks_of_the_same_kinds_are_equally_playable():
    """The reduction, with voids already shown so that many cases are unplayable. It holds with the suits turned too."""
    generator, outcomes = random.Random(2), []
    for _ in range(400):
        cards = list(deck_of("J" + "".join(generator.sample("2379KA", generator.randrange(1, 5)))))
        generator.shuffle(cards)
        tricks = [tuple(cards[start : start + 4]) for start in range(0, len(cards), 4)]
        voids = [(generator.randrange(4), generator.randrange(4)) for _ in range(generator.randrange(2, 7))]
        as_bits = sum({1 << 4 * seat + suit for seat, suit in voids})
        real = (
            rebuild_array(card_numbers([tricks]), "D", JACK_WINNERS["other"], Budget(), voids=as_bits).statuses[0]
            == YES
        )
        outcomes.append(real)
        examples = [np.array(Kind.of(trick).turned().example()) for trick in tricks]
        marked = examples[next(index for index, trick in enumerate(tricks) if "JD" in trick)]
        marked += 4 * (9 - marked[0] // 4)  # its first card becomes a jack, and no other trick has one
        turned = sum({1 << 4 * seat + (suit + 1) % 4 for seat, suit in voids})
        season = "DHSC"[marked[0] % 4]
        assert (
            rebuild_array(np.array([examples]), season, JACK_WINNERS["other"], Budget(), voids=turned).statuses[0]
            == YES
        ) == real
        if len(tricks) < 4:
            assert naive.playable(tricks, (0, 1, 2), 0, frozenset((seat, "DHSC"[suit]) for seat, suit in voids)) == real
    assert 80 < sum(outcomes) < 320


def spoil_a_leader(found):
    found.leaders[5, 2] ^= 1


def spoil_a_card(found):
    found.cards[5, 0, 0] = found.cards[5, 0, 0] ^ 1 | 32


def give_a_game_to_another(found):
    found.cards[5], found.leaders[5] = found.cards[6], found.leaders[6]


@pytest.mark.parametrize("spoil", [spoil_a_leader, spoil_a_card, give_a_game_to_another])
def test_the_checker_notices_a_wrong_game(spoil, monkeypatch):
    honest = Theorem._witnesses

    def spoilt(*arguments):
        spoil(found := honest(*arguments))
        return found

    monkeypatch.setattr(Theorem, "_witnesses", spoilt)
    with pytest.raises(CheckError, match="does not accept"):
        Theorem("pointless", 4).prove()


def test_a_missed_multiset_is_noticed(monkeypatch):
    honest = proof.list_multisets
    monkeypatch.setattr(proof, "list_multisets", lambda *arguments: honest(*arguments) - 1)
    with pytest.raises(CheckError, match="the search met"):
        Theorem("pointless", 4).prove()
