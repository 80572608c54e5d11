"""A typical user's script. It must pass strict mypy."""

import random

import havilering


def first_card(view: havilering.View, rng: random.Random) -> str:
    return view.sample(rng).legal_cards[0]


position = havilering.Position(next(havilering.deals(number=1)))
position.play(position.legal_cards[0])
analysis: havilering.Analysis = havilering.analyse(position, "duel", depth=2)
games: list[havilering.Game] = list(havilering.simulate(2, bots=[first_card, "easy", "easy", "easy"], reward="misere"))
lost: float = sum(move.loss - move.margin for move in havilering.review(games[0], "seen").moves)
lead: float = havilering.compare(first_card, "easy", n=2).lead.mean
swings: list[havilering.Measure] = [row.swing for row in havilering.balance([{"Last": 5}], n=2)]
havilering.write("games.csv", games)
havilering.analyse(position, "best")  # type: ignore[arg-type]
