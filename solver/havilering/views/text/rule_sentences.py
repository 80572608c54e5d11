"""A set of rules in plain sentences, for the rules page and for printed puzzles."""

from collections.abc import Iterable
from html import escape

from havilering.rules.house import Rules, count_values
from havilering.rules.trumps import TRUMPS
from havilering.views.text.categories import words_for


def rank_name(rank: str) -> str:
    return rank.replace("T", "10")


def play_sentences(rules: Rules) -> list[str]:
    high = "the ace is high" if "A" in rules.ranks else "no others are used"
    return [
        "Four seats play, numbered 0 to 3. Seats 0 and 2 are partners, and so are seats 1 and 3.",
        f"Each is dealt {len(rules.ranks)} cards. From low to high the ranks are "
        f"{' '.join(map(rank_name, rules.ranks))}: {high}.",
        "One seat leads any card, and the others each add one, in turn. Those four cards are a trick.",
        "You must follow suit: play a card of the suit that was led, if you have one. If not, play any card.",
        "The seat after the dealer leads first. Whoever wins a trick scores it for their side, and leads to the next.",
    ]


def winner_sentences(rules: Rules) -> list[str]:
    return TRUMPS[rules.trumps].statement()


def values_sentence(rules: Rules) -> str:
    special = {rank: value for rank, value in count_values(rules).items() if rank_name(rank) != str(value)}
    listed = ", ".join(f"{rank_name(rank)} counts {value}" for rank, value in special.items() if rank in rules.ranks)
    return f"For count values, {listed}, and other cards count their number." if listed else "A card counts its number."


def scoring_rows(rules: Rules) -> list[tuple[str, str, int]]:
    """The name, meaning and points of each category that is worth something."""
    words = words_for(rules)
    return [(*words[category], rules[category]) for category in words if rules[category]]


def html_list(sentences: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(sentence)}</li>' for sentence in sentences)}</ul>"


def html_scoring(rules: Rules) -> str:
    rows = "".join(
        f"<tr><td>{escape(name)}</td><td>{escape(meaning)}</td><td>{points}</td></tr>"
        for name, meaning, points in scoring_rows(rules)
    )
    head = "<thead><tr><th>Item</th><th>When</th><th>Points</th></tr></thead>"
    return f'<table class="scoring">{head}<tbody>{rows}</tbody></table>'
