"""Games, deals, partitions, tricks and verdicts, as text for a person. `formats/text` reads the first three back."""

from havilering.rules.cards import RANKS, SEATS, SUIT_NAMES, in_hand_order
from havilering.rules.deal import Deal
from havilering.rules.game import NO_PLAYERS, Game
from havilering.rules.house import STANDARD, Rules
from havilering.rules.house_text import changes_text
from havilering.rules.house_words import house_sentence
from havilering.rules.partition import Partition
from havilering.rules.referee import Verdict
from havilering.rules.tricks import Trick, combination_categories, points_of, why_won
from havilering.views.text.terminal import Terminal, printable


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def house_note(rules: Rules) -> list[str]:
    """In the form that is read back."""
    return [] if rules == STANDARD else ["House rules: " + changes_text(rules)]


def caption(record: Game | Deal) -> str:
    origin = "".join(f"{key.replace('number', 'deal')} {printable(value)}, " for key, value in record.origin.items())
    text = f"{origin}seat {record.dealer} deals, {SUIT_NAMES[record.seasonal_suit]}s in season"
    return text[0].upper() + text[1:]


def _ranks_note(ranks: str) -> list[str]:
    return [] if ranks == RANKS else [f"Ranks: {ranks}"]


def _hands(terminal: Terminal, record: Game | Deal) -> list[str]:
    notes = house_note(record.rules)
    if isinstance(record, Game):
        notes += _ranks_note(record.ranks)
        if record.players != NO_PLAYERS:
            notes.append("Players: " + ", ".join(map(terminal.quoted, record.players)))
    hands = [f"Seat {seat}  {terminal.cards(in_hand_order(record.hands[seat])) or '-'}" for seat in SEATS]
    return [terminal.styled(caption(record), "bold"), *notes, *hands]


def game_text(terminal: Terminal, game: Game) -> str:
    lines = [*_hands(terminal, game), "", terminal.styled("Trick  Leader  Cards        Winner  Points", "underline")]
    for number, trick in enumerate(game.tricks, 1):
        cards = terminal.cards(trick.cards) + "   " * (4 - len(trick.cards))
        outcome = (
            "" if trick.winner is None else f"{trick.winner:>6}  {trick.score:>6}  {', '.join(trick.categories or ())}"
        )
        lines.append(f"{number:>5}  {trick.seats[0]:>6}  {cards}  {outcome}".rstrip())
    total = f"Total {game.total}" + ("" if game.complete else " so far; the game is unfinished")
    lines.append(terminal.styled(total, "bold") + " (seats 0 and 2: {}, seats 1 and 3: {})\n".format(*game.scores))
    return "\n".join(lines)


def deal_text(terminal: Terminal, deal: Deal) -> str:
    lead = f"Seat {deal.first_seat} " + (f"led this trick: {terminal.cards(deal.trick)}" if deal.trick else "leads")
    return "\n".join([*_hands(terminal, deal), lead, ""])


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


def verdict_text(terminal: Terminal, verdict: Verdict) -> str:
    place = f"{verdict.source}: " if verdict.source else ""
    if not verdict.valid:
        return (
            f"{printable(place)}{terminal.styled('invalid', 'red')}: {printable(verdict.problem).removeprefix(place)}"
        )
    if verdict.kind == "game":
        detail = f", total {verdict.total}" + ("" if verdict.complete else " so far; it is unfinished")
    else:
        detail = {None: "", 0: ", pointless"}.get(verdict.total, f", not pointless: it scores {verdict.total}")
    return f"{printable(place)}valid {verdict.kind}{detail}" + (f"; {verdict.note}" if verdict.note else "")
