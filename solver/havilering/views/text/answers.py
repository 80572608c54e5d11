"""The answers of searches, bots and reports, as text for a person."""

from collections.abc import Sequence
from fractions import Fraction

from havilering.results.analyses import Analysis, goal_of
from havilering.results.extremes import Extreme
from havilering.results.goals import GOALS
from havilering.results.hints import Hint
from havilering.results.matches import Match
from havilering.results.reports import Report
from havilering.results.reviews import SEEN_TITLE, Move, Review, SeenMove, chance_lost_by, is_blamed, losses_by_player
from havilering.rules.cards import SEAT_NUMBERS, SEATS, SUIT_NAMES, in_hand_order
from havilering.rules.house_words import house_sentence
from havilering.rules.notation import in_words
from havilering.rules.seats import heading, seat_names, side_name
from havilering.rules.view import View
from havilering.views.text.records import counted, deal_text, game_text, score_note
from havilering.views.text.terminal import Terminal, printable

_EXTREMES = {
    "min-min": "Lowest total of any game",
    "max-max": "Highest total of any game",
    "max-min": "Highest least total of any deal",
    "min-max": "Lowest greatest total of any deal",
}


def _span(lower: int, upper: int) -> str:
    return str(lower) if lower == upper else f"{min(lower, upper)} to {max(lower, upper)}"


def analysis_title(analysis: Analysis, seats: Sequence[str] = SEAT_NUMBERS) -> str:
    side = side_name(analysis.deal.turn, seats)
    titles = {"duel": f"Lead of {side}, who are to play, at best play", "side": f"Most that {side} can make sure of"}
    return titles.get(analysis.goal, GOALS[analysis.goal].title)


def sign_for_people(analysis: Analysis) -> int:
    """What turns a value into one for the side to play."""
    return goal_of(analysis).sign_for(analysis.deal.turn) if goal_of(analysis).is_contested else 1


def best_cards(analysis: Analysis) -> list[str]:
    """As far as the search could tell."""
    goal, values = goal_of(analysis), analysis.card_estimates or analysis.cards
    best = goal.best_for(analysis.deal.turn, values.values(), float) if values else None
    return [card for card, value in values.items() if value == best]


def analysis_text(terminal: Terminal, analysis: Analysis, seats: Sequence[str] = SEAT_NUMBERS) -> str:
    sign = sign_for_people(analysis)
    value = sign * analysis.value
    span = _span(sign * analysis.lower, sign * analysis.upper)
    if analysis.status == "proven":
        verdict = f"{value}, proven"
    elif analysis.lower == analysis.upper:
        verdict = f"{value}, proven, but a limit stopped the search of some cards"
    elif analysis.estimate is not None:
        verdict = (
            f"about {sign * analysis.estimate}, "
            f"an estimate from looking {counted(analysis.depth or 0, 'trick')} ahead; "
            f"proven only from {span}; stopped, with a line that scores {value}"
        )
    else:
        verdict = f"from {span}; stopped, with a line that scores {value}"
    deal, played = analysis.deal, analysis.deal.trick + analysis.line
    tricks = [terminal.cards(played[start : start + 4]) for start in range(0, len(played), 4)]
    lines = [
        deal_text(terminal, deal, seats),
        terminal.styled(f"{analysis_title(analysis, seats)}: {verdict}", "bold"),
    ]
    lines += [
        ("Line:  " if not start else "Then:  ") + " | ".join(tricks[start : start + 5])
        for start in range(0, len(tricks), 5)
    ]
    best = best_cards(analysis)
    for card, (lower, upper) in analysis.card_bounds.items():
        worth = _span(sign * lower, sign * upper)
        if lower < upper and card in analysis.card_estimates:
            worth = f"an estimated {sign * analysis.card_estimates[card]}; proven only from {worth}"
        if card in best:
            worth += "  (best)" if analysis.status == "proven" else "  (best found)"
        lines.append(f"  if {seats[deal.turn]} plays {terminal.cards([card])}: {worth}")
    return "\n".join([*lines, ""])


def loss_text(move: Move | SeenMove) -> str:
    if isinstance(move, SeenMove) and move.chance_loss is not None:
        return f"{move.chance_loss:.1%} +/- {move.chance_margin:.1%} of the chance of the match"
    if move.status == "estimated":
        return f"{move.loss} +/- {move.margin}" if move.margin else f"an estimated {move.loss}"
    return f"{move.loss}, proven" if move.status == "proven" else f"at least {move.loss}"


def losses_text(terminal: Terminal, reviews: Sequence[Review], seats: Sequence[str] = SEAT_NUMBERS) -> str:
    def named(hand: int, move: Move | SeenMove) -> str:
        place = f"hand {hand}, trick {move.trick}" if len(reviews) > 1 else f"trick {move.trick}"
        cost = f"{chance:.0%}" if (chance := chance_lost_by(move)) else move.loss
        return f"{terminal.cards([move.card])} in {place} ({cost})"

    lines, players = [], losses_by_player(reviews)
    for player in players:
        span = f" in {len(reviews)} hands" if len(reviews) > 1 else ""
        who = seat_names([player.name if seat == player.seat else "NA" for seat in SEATS], seats)[player.seat]
        if sum(other.name == player.name for other in players) > 1 or player.name in ("", "NA"):
            who = seats[player.seat]
        elif who != player.name:
            span += f" ({printable(player.name)})"
        cost = f"{player.loss}{span}"
        if player.chance_loss:
            chance = f"{player.chance_loss:.0%} of the chance of the match"
            cost = f"{cost}, and {chance}" if player.loss else chance + span
        worst = "; worst: " + ", ".join(named(*blame) for blame in player.worst) if player.worst else ""
        lines.append(f"{heading(who)} gave up {cost}{worst}")
    return "\n".join([*lines, ""])


def review_text(terminal: Terminal, review: Review, seats: Sequence[str] = SEAT_NUMBERS) -> str:
    title = SEEN_TITLE if review.goal == "seen" else GOALS[review.goal].title
    played = review.game
    shown = view_text(terminal, played, seats) if isinstance(played, View) else game_text(terminal, played, seats)
    lines = [shown, terminal.styled(f"{title}: the cards that gave something up", "bold")]
    for move in filter(is_blamed, review.moves):
        better = f"; {terminal.cards([move.better])} was better" if move.better else ""
        who = f"{seats[move.seat]} played {terminal.cards([move.card])}"
        lines.append(f"Trick {move.trick:>2}: {who} and gave up {loss_text(move)}{better}")
        if isinstance(move, SeenMove) and move.reason:
            lines.append(f"  Why: {terminal.plain(printable(move.reason.why))}")
    if len(lines) == 2:
        lines.append("None did." if review.status == "proven" else "None is known to.")
    if review.status == "stopped":
        unproven = counted(sum(move.status != "proven" for move in review.moves), "card")
        lines.append(f"A limit stopped the search for {unproven}, whose verdicts are not proven.")
    return "\n".join([*lines, losses_text(terminal, [review], seats)])


def extreme_text(terminal: Terminal, extreme: Extreme) -> str:
    verdict = f"{extreme.value}, proven"
    if extreme.status != "proven":
        verdict = f"the best found is {extreme.value}, and the bound is {extreme.bound}; stopped"
    title = _EXTREMES.get(extreme.name) or printable(extreme.name[0].upper() + extreme.name[1:])
    lines = [terminal.styled(f"{title}: {verdict}", "bold")]
    if extreme.request and (extreme.name not in _EXTREMES or extreme.request.wants):
        lines.append(printable(f"Sought: a {extreme.request.in_words}"))
    if certificate := extreme.certificate:
        by_rank = {card[0]: Fraction(weight, certificate.denominator) for card, weight in certificate.weights.items()}
        lines.append(
            "Card weights prove the bound: " + ", ".join(f"{rank}={weight}" for rank, weight in by_rank.items())
        )
    if own := extreme.analysis:
        lines.append(f"This deal's own {GOALS[own.goal].noun} is {_span(own.lower, own.upper)} ({own.status})")
    return "\n".join([*lines, "", game_text(terminal, extreme.game)])


def match_text(terminal: Terminal, match: Match) -> str:
    rows, even, odd = [], 0, 0
    for hand, game in enumerate(match.games, 1):
        even, odd = even + game.scores[0], odd + game.scores[1]
        rows.append([hand, game.dealer, *game.scores, f"{even} to {odd}"])
    title = f"Deal {match.number}, {match.style} dealing, to {match.target}: {', '.join(match.games[0].players)}"
    table = terminal.table(title, ["hand", "dealer", "seats 0 and 2", "seats 1 and 3", "score"], rows)
    last = match.games[-1]
    early = "" if last.complete else f", at trick {len(last.tricks)} of hand {len(match.games)}"
    return table if match.winner is None else f"{table}Seats {match.winner} and {match.winner + 2} win{early}\n"


def view_text(terminal: Terminal, view: View, seats: Sequence[str]) -> str:
    """The position as it was understood."""
    lines = [f"{heading(seats[view.dealer])} deals, {SUIT_NAMES[view.seasonal_suit]}s in season"]
    lines += [
        *house_sentence(view.rules),
        f"{heading(seats[view.seat])} holds {terminal.cards(in_hand_order(view.hand)) or 'nothing'}",
    ]
    winners = [f"; {seats[leader]} won" for leader, _ in view.tricks[1:]] + [""]
    for number, ((leader, cards), won) in enumerate(zip(view.tricks, winners, strict=True), 1):
        if cards:
            lines.append(f"  Trick {number:>2}: {seats[leader]} led {terminal.cards(cards)}{won}")
    if len(view.tricks) > 1:
        sides = (f"{view.scores[side]} to {seats[side]} and {seats[side + 2]}" for side in (0, 1))
        lines.append(f"Points so far: {', '.join(sides)}")
    return "\n".join([*lines, *score_note(view, view.scores, seats), ""])


def _chances_table(terminal: Terminal, hint: Hint) -> str:
    rows = []
    for card, chance in sorted(hint.chances.items(), key=lambda item: (item[0] != hint.card, -item[1].mean)):
        gap = hint.reasons[card].chance_behind
        behind = f"{gap.mean:.1%} +/- {gap.margin:.1%}" if gap and card != hint.card else ""
        figures = (
            f"{chance.mean:.1%} ({chance.low:.1%} to {chance.high:.1%})",
            behind,
            f"{hint.reasons[card].wins_trick:.0%}",
        )
        rows.append([terminal.plain(in_words([card])), *figures])
    title = "That side's chance of winning the match; `behind` compares cards on the same deals"
    return terminal.table(title, ["card", "chance (95% interval)", "behind", "wins trick"], rows)


def _cards_table(terminal: Terminal, hint: Hint) -> str:
    rows = []
    for card, value in sorted(hint.cards.items(), key=lambda item: (item[0] != hint.card, -item[1].mean)):
        row = [terminal.plain(in_words([card])), f"{value.mean:+.2f} ({value.low:+.2f} to {value.high:+.2f})"]
        if reason := hint.reasons.get(card):
            behind = "" if card == hint.card else f"{reason.behind.mean:.2f} +/- {reason.behind.margin:.2f}"
            row += [behind, f"{reason.wins_trick:.0%}", f"{reason.now:+.2f}", f"{reason.later:+.2f}"]
        rows.append(row)
    columns = ["card", "lead (95% interval)", "behind", "wins trick", "now", "later"][: len(rows[0])]
    return terminal.table(
        "That side's expected lead from here; `behind` compares cards on the same deals", columns, rows
    )


def hint_text(terminal: Terminal, hint: Hint, seats: Sequence[str] = SEAT_NUMBERS) -> str:
    who = f"The {hint.bot}" if hint.bot in ("expert", "master", "network") else printable(hint.bot)
    lines = [view_text(terminal, hint.view, seats)]
    lines.append(f"{who} would play {terminal.cards([hint.card])} for {seats[hint.seat]}")
    lines += [terminal.plain(printable(hint.why))] if hint.why else []
    lines += ["", (_chances_table if hint.chances else _cards_table)(terminal, hint)] if hint.cards else []
    return "\n".join(lines)


def report_text(terminal: Terminal, report: Report) -> str:
    sources = f"{counted(report.games, 'game')} and {counted(report.analyses, 'analysis', 'analyses')}"
    sources = sources.removesuffix(" and 0 analyses")
    left_out = f", leaving out {counted(report.skipped, 'record')}" if report.skipped else ""
    return f"Wrote {printable(report.path)} from {sources}{left_out}"
