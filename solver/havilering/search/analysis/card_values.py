"""Joining what stopped searches know of a position and of each of its cards."""

from dataclasses import replace

from havilering.results.analyses import Analysis, goal_of


def merged(new: Analysis, old: Analysis) -> Analysis:
    """Two answers to one question, as one."""
    goal = goal_of(new)
    if goal.is_contested:  # a line must stay within its own bounds, so those cannot be mixed
        return min(new, old, key=lambda answer: (answer.gap > 0, -(answer.depth or 0), answer.gap))
    better = goal.best_for(new.deal.turn, (new, old), lambda answer: answer.value)
    return replace(better, lower=max(new.lower, old.lower), upper=min(new.upper, old.upper))


def _no_better_than(answer: Analysis, whole: Analysis) -> Analysis:
    """No card does better than the position's bound."""
    if goal_of(whole).sign_for(whole.deal.turn) > 0:
        return replace(answer, upper=min(answer.upper, whole.upper))
    return replace(answer, lower=max(answer.lower, whole.lower))


def with_cards(whole: Analysis, by_card: dict[str, Analysis]) -> Analysis:
    """What is known of the cards narrows what is known of the position, and the other way round."""
    goal = goal_of(whole)
    seat = whole.deal.turn
    if not goal.is_contested:
        by_card = {card: _no_better_than(answer, whole) for card, answer in by_card.items()}
        by_card[whole.line[0]] = merged(by_card[whole.line[0]], whole)
    answers = by_card.values()
    from_cards = replace(
        goal.best_for(seat, answers, lambda answer: answer.best_guess),
        lower=goal.best_for(seat, (answer.lower for answer in answers), float),
        upper=goal.best_for(seat, (answer.upper for answer in answers), float),
    )
    if not goal.is_contested:
        best = merged(whole, from_cards)
    elif whole.gap:  # the cards' searches, so that the estimate is the best of theirs
        best = replace(
            from_cards, lower=min(from_cards.lower, from_cards.value), upper=max(from_cards.upper, from_cards.value)
        )
    else:
        best = whole
    if goal.has_estimate and any(answer.gap for answer in answers):
        estimates = {card: answer.best_guess for card, answer in by_card.items()}
        best = replace(best, estimate=best.best_guess if best.gap else best.value, card_estimates=estimates)
    return replace(
        best,
        cards={card: answer.value for card, answer in by_card.items()},
        card_bounds={card: (answer.lower, answer.upper) for card, answer in by_card.items()},
    )
