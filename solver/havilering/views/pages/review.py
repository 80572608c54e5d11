"""A review as a page to keep: the replay, with each costly card and its reason."""

from collections.abc import Sequence
from html import escape
from typing import Any

from havilering.results.goals import GOALS
from havilering.results.reviews import SEEN_TITLE, Review, SeenMove, is_blamed
from havilering.rules.view import View
from havilering.views.pages.replay import page_of_replays, replay_data, replay_of_view
from havilering.views.text.answers import loss_text, losses_text
from havilering.views.text.terminal import Terminal


def _marks(review: Review) -> list[list[Any]]:
    """As the viewer has them: the card, its loss, the better card, the reason, and the loss in words."""
    return [
        [
            move.card,
            move.loss,
            move.better,
            move.reason.why if isinstance(move, SeenMove) and move.reason else "",
            loss_text(move).replace("+/-", "±"),
        ]
        for move in filter(is_blamed, review.moves)
    ]


def _record(review: Review) -> dict[str, Any]:
    played, seats = review.game, review.seats
    record = replay_of_view(played, seats) if isinstance(played, View) else replay_data(played, seats=seats)
    return record | {"marks": _marks(review)}


def review_page(reviews: Sequence[Review]) -> str:
    goal = reviews[0].goal
    losses = losses_text(Terminal(is_plain=True), reviews, reviews[-1].seats).splitlines()
    items = "".join(f"<li>{escape(line)}</li>" for line in losses)
    summary = f'<div class="panel"><h2>{SEEN_TITLE if goal == "seen" else GOALS[goal].title}</h2><ul>{items}</ul></div>'
    return page_of_replays("Havilering review", list(map(_record, reviews)), summary)
