"""How house rules differ from the standard ones, as a person would say it."""

from havilering.rules.cards import RANKS
from havilering.rules.category_words import plural_name, run_round_the_corner
from havilering.rules.house import DEALERS_JACK, JACK, LAST, STANDARD, TRICK, Rules, count_values, definitions_of
from havilering.rules.trumps import TRUMPS

_SCORING_ONCE = {
    JACK: "Jack Havel",
    DEALERS_JACK: "Jack Havel won by the dealer",
    LAST: "the last trick",
    TRICK: "every trick",
}
_RANKS_BY_NAME = {"T": "tens", "J": "jacks", "Q": "queens", "K": "kings", "A": "aces"}


def rank_name(rank: str) -> str:
    return rank.replace("T", "10")


def _points_change(category: str, points: int) -> str:
    scores = f"{_SCORING_ONCE[category]} scores" if category in _SCORING_ONCE else f"{plural_name(category)} score"
    return f"{scores} {points or 'nothing'} (usually {STANDARD[category] or 'nothing'})"


def changes_in_words(rules: Rules) -> list[str]:
    fields = rules.to_json()
    changes = [_points_change(category, points) for category, points in fields["points"].items()]
    for own in definitions_of(rules).own:
        makers = f"are just {' '.join(map(rank_name, own.ranks))}" if own.ranks else f"count {own.count}"
        changes.append(f'cards that {makers} score {own.points or "nothing"}, as "{own.name}"')
    for rank, value in fields.get("values", {}).items():
        changes.append(f"{_RANKS_BY_NAME.get(rank, rank + 's')} count {value} (usually {count_values(STANDARD)[rank]})")
    if not rules.wrap:
        corner = run_round_the_corner(rules)
        changes.append(f"{corner} is no run (usually it is)" if corner else "runs do not wrap round (usually they do)")
    if rules.trumps != STANDARD.trumps:
        changes.append(TRUMPS[rules.trumps].summary)
    if rules.ranks != RANKS:
        ranks = " ".join(map(rank_name, rules.ranks))
        changes.append(f"the pack has {4 * len(rules.ranks)} cards, the ranks {ranks} (usually all 52)")
    if rules.target != STANDARD.target:
        changes.append(f"a match is to {rules.target:,} (usually {STANDARD.target})")
    return changes


def house_sentence(rules: Rules) -> list[str]:
    """One sentence, or none for the standard rules."""
    return [] if rules == STANDARD else [f"House rules: {'; '.join(changes_in_words(rules))}."]
