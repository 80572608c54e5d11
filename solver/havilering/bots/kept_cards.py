"""What a card does later if it is kept, from the sampled deals played out."""

from collections import Counter
from collections.abc import Iterable, Iterator

from havilering.bots.certainty import roughly
from havilering.rules.cards import Cards
from havilering.rules.house import DEALERS_JACK, JACK, LAST
from havilering.rules.notation import in_words
from havilering.rules.tricks import winning_position
from havilering.rules.view import View

_LEAST_CHANGE = 0.15
_JACK, _HOME, _LAST, _TRUMPS, _WINS = _DEEDS = (
    "wins Jack Havel", "comes home to your side", "wins the last trick", "trumps once a suit is gone", "wins a trick",
)  # fmt: skip


def _deeds(view: View, kept: str, rest: Cards) -> Iterator[str]:
    """In one line, which goes on from the trick in progress."""
    line, rules, jack = (*view.trick, *rest), view.rules, "J" + view.seasonal_suit
    start = line.index(kept) // 4 * 4
    trick = line[start : start + 4]
    winner, own = winning_position(trick, rules, view.seasonal_suit), trick.index(kept)
    jack_counts = jack in trick and bool(rules[JACK] or rules[DEALERS_JACK])
    if kept == jack and jack_counts and (winner - own) % 2 == 0:
        yield _HOME
    if winner == own:
        yield _WINS
        yield from [_JACK] * (jack_counts and kept != jack)
        yield from [_LAST] * (start + 4 == len(line) and rules[LAST] > 0)
        yield from [_TRUMPS] * (kept[1] != trick[0][1] and len({card[1] for card in trick}) < 4)


def _shares(view: View, kept: str, lines: Iterable[Cards]) -> dict[str, float]:
    deeds = [set(_deeds(view, kept, line)) for line in lines]
    counts = Counter(deed for each in deeds for deed in each)
    return {deed: counts[deed] / len(deeds) for deed in _DEEDS}


def what_it_does(view: View, kept: str, lines: list[Cards], other: str, other_lines: list[Cards]) -> str | None:
    """The most telling thing that it does clearly more often than the other card does, if that is kept in its place."""
    own, others = _shares(view, kept, lines), _shares(view, other, other_lines)
    others[_HOME] = _shares(view, kept, other_lines)[_HOME]  # where it is played at once
    deed = next((deed for deed in _DEEDS if own[deed] - others[deed] >= _LEAST_CHANGE), None)
    return deed and f"Kept, {in_words([kept])} {deed} {roughly(own[deed])}."
