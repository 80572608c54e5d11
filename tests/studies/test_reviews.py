import random

import pytest

import havilering
import oracles
from havilering import Position, analyse, review
from havilering.bots.advice import seen_move
from havilering.bots.levels import built_in
from helpers import GAMES, random_position


def test_a_review_adds_up_a_match(run, tmp_path):
    match = havilering.match(number=1, target=40, bots="random")
    havilering.write(tmp_path / "match.json", match)
    printed = run("review", tmp_path / "match.json", "--goal", "seen", "--seat", "1").out
    loss = sum(havilering.review(game, "seen", seat=1).players[0].loss for game in match.games)
    assert f"Seat 1 gave up {round(loss, 2)} in {len(match.games)} hands" in printed
    assert [game.line for game in havilering.parse(printed)] == [game.line for game in match.games]


def test_a_duel_review_covers_every_trick_and_says_what_is_proven():
    moves = review(GAMES[0], "duel", nodes=100_000, seat=1).moves
    assert [(move.trick, move.seat) for move in moves] == [(trick, 1) for trick in range(1, 14)]
    assert (moves[0].status, moves[-1].status) == ("estimated", "proven")
    assert all(bool(move.better) == (move.loss > 0) for move in moves)


def test_a_review_by_what_was_seen_blames_only_what_is_clear():
    (game,) = havilering.simulate(bots="random,expert,random,expert")
    seen = review(game, "seen")
    assert all(move.status == "estimated" and bool(move.better) == (move.loss > move.margin) for move in seen.moves)
    losses = [player.loss for player in seen.players]
    assert losses[0] == pytest.approx(sum(move.loss for move in seen.moves if move.seat == 0 and move.better))
    assert min(losses[0], losses[2]) > max(losses[1], losses[3])
    assert review(game, "seen", seat=2).moves == tuple(move for move in seen.moves if move.seat == 2)


def test_unseen_cards_do_not_change_a_verdict():
    position = random_position(5, 21)
    other, card = position.view().sample(random.Random(1)), position.legal_cards[0]
    assert other.hands != position.hands
    assert seen_move(built_in("master"), other.view(), card) == seen_move(built_in("master"), position.view(), card)


@pytest.mark.parametrize("goal", ["min", "max", "duel"])
def test_a_review_equals_fresh_analyses(goal):
    game = havilering.rebuild(next(havilering.partitions(ranks="2356", seed=3)))
    game = havilering.play_cards(game.deal, analyse(game, "max" if goal == "min" else "min").line)
    moves = review(game, goal).moves
    for ply, move in enumerate(moves):
        values = oracles.card_values(Position(game.deal, game.line[:ply]).as_deal(), goal)
        assert (move.value, move.loss) == (values[move.card], abs(move.best - values[move.card]))
        assert move.best == analyse(Position(game.deal, game.line[:ply]).as_deal(), goal).value
        assert values[move.better or move.card] == move.best
    assert any(move.loss for move in moves)
