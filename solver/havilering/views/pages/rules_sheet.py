"""The rules as HTML: a sheet to hand to players, whose sections also make the rules page and a booklet's first page."""

from collections.abc import Collection, Iterable
from html import escape

from havilering.rules.cards import SUIT_SYMBOLS, SUITS
from havilering.rules.house import STANDARD, Rules
from havilering.rules.trumps import contending_suits
from havilering.views.pages.shell import html_file
from havilering.views.text.rule_sentences import INTRODUCTION, SCORING_COLUMNS, Section, rule_sections

_CORNERS = ((120, 32), (208, 120), (120, 208), (32, 120))  # clockwise from the top


def _suit_cycle(rules: Rules) -> str:
    """Each arrow points from a suit to the one that it trumps. There is no picture unless those make a circle."""
    parts = []
    suit = SUITS[0]
    for turn, (x, y) in enumerate(_CORNERS):
        parts.append(f'<path d="M182 94 L146 58 m0 13 v-13 h13" transform="rotate({90 * turn} 120 120)"/>')
        parts.append(f'<circle cx="{x}" cy="{y}" r="28"/>')
        parts.append(f'<text class="suit-{suit}" x="{x}" y="{y + 13}">{SUIT_SYMBOLS[suit]}&#xFE0E;</text>')
        higher = [other for other in SUITS if other != suit != contending_suits(rules.trumps, "D", suit + other)]
        if len(higher) != 1:
            return ""
        (suit,) = higher
    label = "The suits in a circle, with an arrow from each to the one that it trumps"
    return f'<svg class="cycle" viewBox="0 0 240 240" role="img" aria-label="{label}">{"".join(parts)}</svg>'


def html_list(sentences: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(sentence)}</li>' for sentence in sentences)}</ul>"


def _section(section: Section, rules: Rules) -> str:
    parts = [f"<h2>{escape(section.heading)}</h2>", _suit_cycle(rules) if section.key == "winner" else ""]
    parts.append(html_list(section.sentences))
    if section.scoring:
        head = "".join(f"<th>{name}</th>" for name in SCORING_COLUMNS)
        rows = ("".join(f"<td>{escape(str(cell))}</td>" for cell in row) for row in section.scoring)
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        parts.append(f'<table class="scoring"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>')
    return f'<div class="rules-{section.key}">{"".join(parts)}</div>'


def rules_html(rules: Rules, suit: str = "D", leave_out: Collection[str] = ()) -> str:
    sections = (_section(section, rules) for section in rule_sections(rules, suit) if section.key not in leave_out)
    return f"<p>{escape(INTRODUCTION)}</p>{''.join(sections)}"


def rules_sheet(rules: Rules, suit: str) -> str:
    title = "How to play Havilering" + ("" if rules == STANDARD else ", with house rules")
    return html_file(title, "booklet.css", f'<main class="sheet"><h1>{title}</h1>{rules_html(rules, suit)}</main>')
