"""Games, deals, partitions, tricks and verdicts, as text for a person. `formats/text` reads the first three back."""

from collections.abc import Sequence
from dataclasses import astuple

from havilering.rules.cards import COMPASS_POINTS, RANKS, SEAT_NUMBERS, SEATS, SUIT_NAMES, in_hand_order
from havilering.rules.deal import Deal
from havilering.rules.game import NO_PLAYERS, Game
from havilering.rules.house import STANDARD, Rules
from havilering.rules.house_text import changes_text
from havilering.rules.house_words import house_sentence
from havilering.rules.partition import Partition
from havilering.rules.referee import Verdict
from havilering.rules.seats import heading, side_name
from havilering.rules.standing import Scores, added, ending_of
from havilering.rules.tricks import Trick, combination_categories, points_of, why_won
from havilering.rules.view import View
from havilering.views.text.terminal import Terminal, printable


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def house_note(rules: Rules) -> list[str]:
    """In the form that is read back."""
    return [] if rules == STANDARD else ["House rules: " + changes_text(rules)]


def caption(record: Game | Deal, seats: Sequence[str] = SEAT_NUMBERS) -> str:
    origin = "".join(f"{key.replace('number', 'deal')} {printable(value)}, " for key, value in record.origin.items())
    dealer = origin[:1].upper() + origin[1:] + seats[record.dealer] if origin else heading(seats[record.dealer])
    return f"{dealer} deals, {SUIT_NAMES[record.seasonal_suit]}s in season"


def score_note(record: Game | Deal | View, in_hand: Scores, seats: Sequence[str]) -> list[str]:
    """The match's, after the cards played, in the form that is read back."""
    if record.match_scores is None:
        return []
    even, odd = added(record.match_scores, in_hand)
    target, finish = astuple(ending_of(record, record.rules))
    ending = (
        "" if record.target is None and finish == "trick" else f" (to {target}{', played out' * (finish == 'hand')})"
    )
    return [f"Score: {side_name(0, seats)} {even}, {side_name(1, seats)} {odd}{ending}"]


def _ranks_note(ranks: str) -> list[str]:
    return [] if ranks == RANKS else [f"Ranks: {ranks}"]


def _hands(terminal: Terminal, record: Game | Deal, seats: Sequence[str], players: Sequence[str]) -> list[str]:
    notes = house_note(record.rules) + (_ranks_note(record.ranks) if isinstance(record, Game) else [])
    if tuple(players) != NO_PLAYERS:
        notes.append("Players: " + ", ".join(map(terminal.quoted, players)))
    notes += score_note(record, record.scores if isinstance(record, Game) else (0, 0), seats)
    width = max(map(len, seats))
    hands = [
        f"{heading(seats[seat]):<{width}}  {terminal.cards(in_hand_order(record.hands[seat])) or '-'}" for seat in SEATS
    ]
    return [terminal.styled(caption(record, seats), "bold"), *notes, *hands]


def _cut_short(is_complete: bool, ends_a_match: bool) -> str:
    """What follows a game's total."""
    if is_complete:
        return ""
    return ", when the match was won" if ends_a_match else " so far; the game is unfinished"


def game_text(terminal: Terminal, game: Game, seats: Sequence[str] = SEAT_NUMBERS) -> str:
    short = [name.removeprefix("seat ") if name in SEAT_NUMBERS else name for name in seats]
    width = max(len("Leader"), *map(len, short))
    columns = f"Trick  {'Leader':>{width}}  Cards        {'Winner':>{width}}  Points"
    lines = [*_hands(terminal, game, seats, game.players), "", terminal.styled(columns, "underline")]
    for number, trick in enumerate(game.tricks, 1):
        cards = terminal.cards(trick.cards) + "   " * (4 - len(trick.cards))
        outcome = ""
        if trick.winner is not None:
            outcome = f"{short[trick.winner]:>{width}}  {trick.score:>6}  {', '.join(trick.categories or ())}"
        lines.append(f"{number:>5}  {short[trick.seats[0]]:>{width}}  {cards}  {outcome}".rstrip())
    total = f"Total {game.total}" + _cut_short(game.complete, game.match_winner is not None)
    sides = ", ".join(f"{side_name(side, seats)}: {points}" for side, points in enumerate(game.scores))
    lines.append(f"{terminal.styled(total, 'bold')} ({sides})\n")
    return "\n".join(lines)


def deal_text(terminal: Terminal, deal: Deal, seats: Sequence[str] = SEAT_NUMBERS) -> str:
    lead = f"led this trick: {terminal.cards(deal.trick)}" if deal.trick else "leads"
    players = ["NA" if name in (*SEAT_NUMBERS, *COMPASS_POINTS) else name for name in seats]
    return "\n".join([*_hands(terminal, deal, seats, players), f"{heading(seats[deal.first_seat])} {lead}", ""])


def partition_text(terminal: Terminal, partition: Partition) -> str:
    points = partition.points
    title = f"Partition worth {counted(points, 'point')}" if points else "Pointless partition"
    lines = [terminal.styled(title, "bold"), *house_note(partition.rules), *_ranks_note(partition.ranks)]
    for number, trick in enumerate(partition.tricks, 1):
        categories = combination_categories(trick, partition.rules)
        scored = f"  {points_of(categories, partition.rules):>2}  {', '.join(categories)}" if categories else ""
        lines.append(f"{number:>2}  {terminal.cards(trick)}{scored}")
    return "\n".join([*lines, *([f"Cursor: {printable(partition.cursor)}"] if partition.cursor else []), ""])


def trick_text(terminal: Terminal, trick: Trick) -> str:
    if trick.winner is None:
        return f"{terminal.cards(trick.cards)}  {trick.points:>2}  {', '.join(trick.categories)}".rstrip()
    parts = ", ".join(f"{category} ({trick.rules[category]})" for category in trick.categories) or "a pointless trick"
    why = why_won(trick.cards, trick.rules, trick.seasonal_suit)
    winner = terminal.cards([trick.cards[trick.winner]])
    return "\n".join([
        f"{terminal.cards(trick.cards)} scores {counted(trick.points, 'point')}: {parts}",
        f"{winner} wins, in position {trick.winner} counting from 0: {why}",
        *house_sentence(trick.rules),
    ])  # fmt: skip


def _sides_of(verdict: Verdict) -> str:
    if verdict.scores is None:
        return ""
    sides = [printable(side_name(side, verdict.seats)) for side in (0, 1)]
    text = f" ({sides[0]}: {verdict.scores[0]}, {sides[1]}: {verdict.scores[1]})"
    if verdict.match_scores is not None:
        text += "; the match stands at {} to {}".format(*verdict.match_scores)
    return text + ("" if verdict.match_winner is None else f", and {sides[verdict.match_winner]} win it")


def verdict_text(terminal: Terminal, verdict: Verdict) -> str:
    place = f"{verdict.source}: " if verdict.source else ""
    if not verdict.valid:
        return (
            f"{printable(place)}{terminal.styled('invalid', 'red')}: {printable(verdict.problem).removeprefix(place)}"
        )
    if verdict.kind == "game":
        detail = f", total {verdict.total}" + _cut_short(bool(verdict.complete), verdict.is_cut_short_by_a_win)
        detail += _sides_of(verdict)
    else:
        detail = {None: "", 0: ", pointless"}.get(verdict.total, f", not pointless: it scores {verdict.total}")
    return f"{printable(place)}valid {verdict.kind}{detail}" + (f"; {verdict.note}" if verdict.note else "")
