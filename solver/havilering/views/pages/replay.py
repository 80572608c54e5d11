"""What the browser needs to step through a record, so that no rule is restated there; and that as one file."""

import json
import random
import re
from collections.abc import Sequence
from typing import Any

from havilering.rules.cards import Cards, in_hand_order
from havilering.rules.deal import Deal
from havilering.rules.game import NO_PLAYERS, Game
from havilering.rules.house_words import house_sentence
from havilering.rules.partition import Partition
from havilering.rules.position import Position
from havilering.rules.seats import heading, seats_of, side_name
from havilering.rules.tricks import combination_categories, points_of, why_won, winning_position
from havilering.rules.view import View
from havilering.views.pages.shell import asset, html_file
from havilering.views.text.categories import item_rows
from havilering.views.text.records import caption


def trick_rows(position: Position) -> list[dict[str, Any]]:
    """Each trick so far, the one in progress too, with the score of both sides after it."""
    rows: list[dict[str, Any]] = []
    scores = [0, 0]
    for trick in position.tricks:
        scores[(trick.winner or 0) % 2] += trick.score
        items = item_rows(trick.cards, trick.categories or (), position.deal.seasonal_suit, position.deal.rules)
        why = why_won(trick.cards, position.deal.rules, position.deal.seasonal_suit)
        rows.append(trick._asdict() | {"why": why, "items": items, "scores": scores.copy()})
    if position.trick:
        rows.append(
            {"cards": position.trick, "seats": [(position.leader + place) % 4 for place in range(len(position.trick))]}
        )
    rules, suit = position.deal.rules, position.deal.seasonal_suit
    for row in rows:  # `leading` has the place of the card that is winning, after each card.
        row["leading"] = [
            winning_position(row["cards"][: count + 1], rules, suit) for count in range(len(row["cards"]))
        ]
    return rows


def _legal_at_each_step(position: Position) -> list[list[str]]:
    again = Position(position.deal)
    steps = [again.legal_cards]
    for card in position.line:
        again.play(card)
        steps.append(again.legal_cards)
    return steps


def _played_json(position: Position, players: tuple[str, ...]) -> dict[str, Any]:
    """An ending is no game, so its cards go beside it."""
    if position.deal.is_whole:
        return position.as_game(players).to_json()
    return position.deal.to_json() | {"line": list(position.line)}


def replay_data(
    record: Game | Deal | Partition, line: Cards | None = None, seats: Sequence[str] | None = None
) -> dict[str, Any]:
    """`line`, when given, is played from the record's deal in place of its own cards."""
    notes, seats = house_sentence(record.rules), seats or seats_of(record)
    if isinstance(record, Partition):
        found = [combination_categories(trick, record.rules) for trick in record.tricks]
        tricks = [
            {
                "cards": trick,
                "items": item_rows(trick, names, "D", record.rules),
                "score": points_of(names, record.rules),
            }
            for trick, names in zip(record.tricks, found, strict=True)
        ]
        title = f"Partition worth {record.points}" if record.points else "Pointless partition"
        return {"kind": "partition", "title": title, "notes": notes, "tricks": tricks, "json": record.to_json()}
    deal, own_line = (record.deal, record.line) if isinstance(record, Game) else (record, ())
    position = Position(deal, own_line if line is None else line)
    is_over = record.is_over if isinstance(record, Game) and line is None else position.finished
    title = "Deal" if not position.tricks else f"Total {sum(position.scores)}" + " so far" * (not is_over)
    return {
        "kind": "play",
        "title": title,
        "notes": [caption(record, seats), *notes],
        "seats": list(map(heading, seats)),
        "sides": [side_name(side, seats) for side in (0, 1)],
        "hands": [in_hand_order(hand) for hand in deal.hands_before_trick],
        "players": record.players
        if isinstance(record, Game) and line is None and record.players != NO_PLAYERS
        else None,
        "dealer": deal.dealer,
        "leader": deal.first_seat,
        "given": len(deal.trick),
        "tricks": trick_rows(position),
        "legal": _legal_at_each_step(position),
        "start": deal.to_json(),
        "json": record.to_json() if line is None else _played_json(position, getattr(record, "players", NO_PLAYERS)),
    }


def replay_of_view(view: View, seats: Sequence[str]) -> dict[str, Any]:
    """The other hands have only the cards that they were seen to play."""
    position = view.sample(random.Random(0))
    record = replay_data(position.as_game(), seats=seats)
    hands = [[card for card in hand if card not in view.unseen] for hand in record["hands"]]
    return record | {"hands": hands, "legal": [], "start": None, "json": view.to_json()}


def replay_page(records: Sequence[Game | Deal | Partition]) -> str:
    return page_of_replays("Havilering replay", [replay_data(record) for record in records])


def page_of_replays(title: str, records: list[dict[str, Any]], above: str = "") -> str:
    """`above` is HTML."""
    modules = "\n".join(map(asset, ("cards.js", "replay.js")))
    script = re.sub(r"^import .*$|^export ", "", modules, flags=re.MULTILINE)
    data = json.dumps(records).replace("<", "\\u003c")
    body = f"""<header><h1 class="brand">Havilering</h1></header><main>{above}<div id="replay"></div></main>
<script type="application/json" id="records">{data}</script>
<script type="module">{script}
new Replay(document.getElementById("replay")).open(JSON.parse(document.getElementById("records").textContent));
</script>"""
    return html_file(title, "style.css", body)
