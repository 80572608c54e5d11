import datetime
import math
import statistics
from collections import Counter

import pytest

import havilering
from havilering import DECK, UsageError, deals, shuffler, verify
from havilering.base.splitmix import SplitMix64
from havilering.checking.checks import checked_batch
from havilering.compiled.cards import card_set
from havilering.dealing import shuffles
from havilering.dealing.in_bulk import random_card_sets
from helpers import GAMES, chi_square


def test_the_generator_is_splitmix64():
    generator = SplitMix64(1234567)
    assert [generator.next() for _ in range(3)] == [6457827717110365317, 3203168211198807973, 9817491932198370423]


def test_a_hand_depends_on_its_numbers_alone():
    several = list(deals(5, number=77, hand=2))
    assert several[3] == next(deals(number=77, hand=5))
    assert [deal.dealer for deal in several] == [0, 1, 2, 3, 0]
    assert len({deal.hands for deal in several}) == 5
    assert next(deals()).origin["number"] != next(deals()).origin["number"]
    assert havilering.todays_number() in {
        havilering.todays_number(datetime.date.today() - datetime.timedelta(n)) for n in (0, 1)
    }
    for wrong in (0, 2**32):
        with pytest.raises(UsageError):
            deals(number=wrong)


def test_the_full_shuffle_is_uniform():
    orders = Counter(havilering.full_shuffle("abcde", shuffler(number)) for number in range(1, 6001))
    assert abs(chi_square(orders.values(), 120)) < 4


def test_the_parts_of_table_dealing():
    points = [shuffles.cut_point(52, shuffler(1, hand)) for hand in range(1, 4001)]
    assert statistics.fmean(points) == pytest.approx(26, abs=0.4)
    assert statistics.stdev(points) == pytest.approx(6.5, abs=0.3)
    assert {shuffles.cut_point(7, shuffler(1, hand)) for hand in range(1, 200)} == {3, 4}
    assert havilering.human_shuffle(DECK, shuffler(1), 0) == DECK
    once = havilering.human_shuffle(DECK, shuffler(1), 1)
    packet = shuffles.middle_packet(52, shuffler(1))
    assert once == DECK[: packet.start] + DECK[packet.stop :] + DECK[packet] != DECK
    assert set(havilering.deal_in_packets(DECK, "4-4-5", dealer=0)[1]) == {*DECK[:4], *DECK[16:20], *DECK[32:37]}
    with pytest.raises(UsageError, match="deal 32 cards"):
        havilering.deal_in_packets(DECK, "3-2-3")
    for by, piles in (("team", [(0, 2), (1, 3)]), ("player", [(0,), (1,), (2,), (3,)])):
        expected = [card for pile in piles for trick in GAMES[1].tricks if trick.winner in pile for card in trick.cards]
        assert list(havilering.collect(GAMES[1], by)) == expected


def test_a_later_hand_comes_from_the_tricks_before():
    first, second = havilering.match(number=8, style="whist", bots="standard").games[:2]
    assert next(deals(style="whist", after=first)) == second.deal == next(deals(number=8, hand=2, style="whist"))
    pack = havilering.cut(havilering.collect(first), shuffler(8, 2))
    assert havilering.deal_in_packets(pack, (4, 4, 5), dealer=0) == second.hands
    small = list(deals(2, number=8, style="manille", pack=32))[1]
    assert {card[0] for hand in small.hands for card in hand} == set("789TJQKA")
    assert verify(next(havilering.simulate(deals=small, bots="expert"))).complete


def test_dealing_statistics():
    tables = havilering.dealing_stats(400)
    together = [row["still_neighbours"] for row in tables["neighbours"]]
    assert together == sorted(together, reverse=True)
    assert together[-1] == pytest.approx(2 / 52, abs=0.01)
    for row in tables["suit lengths"]:
        exact = math.comb(13, row["length"]) * math.comb(39, 13 - row["length"]) / math.comb(52, 13)
        assert row["random"] == pytest.approx(exact, abs=0.02)
    assert tables["suit lengths"][0]["whist"] > 1.5 * tables["suit lengths"][0]["random"]
    assert all(abs(row["court_cards"] - 4) < 2 * row["court_cards_margin"] for row in tables["seats"])


def test_practice_deals_are_uniform_around_the_given_cards():
    deals = list(havilering.deals(3000, number=1, holds=["0:AS KS", "2:2D"]))
    assert all({"AS", "KS"} <= set(deal.hands[0]) and "2D" in deal.hands[2] and not deal.origin for deal in deals)
    holders = Counter(next(seat for seat in range(4) if "QS" in deal.hands[seat]) for deal in deals)
    assert [holders[seat] / 3000 for seat in range(4)] == pytest.approx([11 / 49, 13 / 49, 12 / 49, 13 / 49], abs=0.03)
    with pytest.raises(havilering.NoSolutionError, match="AS is given to two seats"):
        havilering.deals(holds=["0:AS", "1:AS"])


@pytest.mark.parametrize(("number", "ranks"), [(1, "23456789TJQKA"), (2**32 - 1, "23456789TJQKA"), (77, "789TJQKA")])
def test_the_kernel_deals_the_cards_of_the_plain_dealer(number, ranks):
    plain = havilering.deals(300, number=number, hand=5, rules={"ranks": ranks})
    assert random_card_sets(number, range(5, 305), ranks).tolist() == [
        list(map(card_set, deal.hands)) for deal in plain
    ]


def test_a_game_that_is_not_of_the_dealt_cards_is_refused():
    (batch,) = havilering.simulate(3, bots="random").batches()
    with pytest.raises(havilering.CheckError):
        checked_batch(batch.cards, batch.leaders, "D", batch.rules, dealt=random_card_sets(2, range(1, 4), batch.ranks))
