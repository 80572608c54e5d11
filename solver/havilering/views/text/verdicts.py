"""What the rows of `balance` and `tune` come to, as sentences and tables for the terminal and the page."""

from collections.abc import Iterator, Sequence
from statistics import NormalDist

from havilering.results.balances import MEASURES, NO_CHANGE, Balance, measure_in
from havilering.results.documents import Table
from havilering.results.measures import Z_95, Measure
from havilering.results.tunings import Tuning
from havilering.rules.category_words import plural_name
from havilering.rules.house_words import house_sentence
from havilering.views.text.records import counted

# The least change that a player could notice. Points are left out, since they follow the scale.
_HEADLINE_SIZES = {
    "skill_hands": 0.01, "dealer_wins": 0.01, "scoreless_tricks": 0.01, "blank_tricks": 0.01, "choices": 0.1,
    "skill_wins": 0.02, "match_margin": 0.02, "comebacks": 0.02,
}  # fmt: skip
_OTHER_LENGTH = 0.05  # of a match, from which its other measures say little
MOST_IN_DETAIL = 6  # variants
_OVERVIEW = {
    "skill_hands": "skill", "dealer_wins": "dealer wins", "scoreless_tricks": "scoreless",
    "match_hands": "hands a match", "total": "points a hand",
}  # fmt: skip
LEGEND = (
    "Each figure has its 95% margin. In brackets is its change from the first column, on the same deals; "
    "* marks a change that is clear of 0, as one in twenty will be by chance. What cannot have changed is left out."
)
_POINTLESS = {
    True: "A pointless game exists.",
    False: "No pointless game exists: proven.",
    None: "A short search found no pointless game, and no proof that there is none.",
}


def style_of(key: str) -> str:
    return ".2f" if key in MEASURES and MEASURES[key].unit != "share" else ".1%"


def title_of(row: Balance) -> str:
    return f"{counted(row.deals, 'deal')}, played by {row.bots}; skill is over {row.weaker}"


def _holds_up(change: Measure, tests: int) -> bool:
    """Bonferroni's allowance: of all the tests together, there is one chance in twenty of a false headline."""
    reach = change.mean - change.low if change.mean > 0 else change.high - change.mean
    return abs(change.mean) > reach * NormalDist().inv_cdf(1 - 0.025 / tests) / Z_95


def _before_and_after(row: Balance, key: str) -> str:
    now, change = measure_in(row, key)
    before, style = round(now.mean - change.mean, 5), style_of(key)
    return f"{MEASURES[key].title}: {'up' if change.mean > 0 else 'down'} from {before:{style}} to {now.mean:{style}}."


def headlines(row: Balance, variants: int) -> list[str]:
    tests = (len(_HEADLINE_SIZES) + 1) * max(1, variants)
    length = row.change.get("match_hands", NO_CHANGE)
    has_other_length = abs(length.mean) >= _OTHER_LENGTH * (row.match_hands.mean - length.mean)
    lines = []
    for key, size in _HEADLINE_SIZES.items():
        change = row.change.get(key, NO_CHANGE)
        if (
            abs(change.mean) >= size
            and _holds_up(change, tests)
            and not (has_other_length and MEASURES[key].is_of_matches)
        ):
            lines.append(_before_and_after(row, key))
    lines = lines or ["No clear change in how it plays."]
    if has_other_length and _holds_up(length, tests):
        restore = f" A target of {row.even_target:,} would restore that." if row.even_target else ""
        lines.append(_before_and_after(row, "match_hands") + restore)
    return lines


def verdict(rows: Sequence[Balance], index: int) -> list[str]:
    row = rows[index]
    changes = headlines(row, len(rows) - 1) if index or any(map(any, row.change.values())) else []
    other_bots = [f"It is played by {row.bots}."] if row.bots != rows[0].bots else []
    return [*house_sentence(row.rules), *other_bots, *changes, _POINTLESS[row.pointless_game]]


def cautions(first: Balance) -> Iterator[str]:
    if first.bots == "standard":
        yield (
            "The bot standard about doubles the dealer's edge of good play. For a truer picture use --bots network "
            "--weaker erring; with --train 30000 in place of --bots, if the trumps or the pack differ."
        )
    if first.retraining:
        keys = [key for key in ("skill_hands", "dealer_wins", "scoreless_tricks") if key in first.retraining]
        gaps = "; ".join(f"{MEASURES[key].title.lower()} {abs(first.retraining[key].mean):.1%}" for key in keys)
        yield f"Two trainings of the standard rules differ by: {gaps}. Each change's interval is wider by as much."
        yield "Every training starts from networks that know the standard rules, which favours those a little."


def _cell(row: Balance, key: str) -> str:
    (measure, change), style = measure_in(row, key), style_of(key)
    changed = "" if change == NO_CHANGE else f" ({change.mean:+{style}}{'*' * change.clear})"
    return f"{measure.mean:{style}} +/-{measure.margin:{style}}{changed}"


def side_by_side(rows: Sequence[Balance]) -> list[Table]:
    """A column for each row."""
    known = [key for key in MEASURES if key in rows[0].measures]
    sections = {
        "How a hand plays": {
            key: MEASURES[key].title
            for key in known
            if MEASURES[key].unit != "points" and not MEASURES[key].is_of_matches
        },
        "Matches, which follow the target": {key: MEASURES[key].title for key in known if MEASURES[key].is_of_matches},
        "In points, which follow their scale": {
            key: MEASURES[key].title for key in known if MEASURES[key].unit == "points"
        },
        "Each category's share of the points": {f"shares.{name}": plural_name(name) for name in rows[0].shares},
        "Tricks that have each category": {f"frequencies.{name}": plural_name(name) for name in rows[0].frequencies},
    }

    def is_worth_a_line(key: str) -> bool:
        measures, changes = zip(*(measure_in(row, key) for row in rows), strict=True)
        return any(map(any, changes if len(rows) > 1 else measures))

    tables = []
    for heading, titles in sections.items():
        lines = [[title, *(_cell(row, key) for row in rows)] for key, title in titles.items() if is_worth_a_line(key)]
        tables += [Table(heading, ["", *(row.name for row in rows)], lines)] if lines else []
    return tables


def overview(rows: Sequence[Balance]) -> Table:
    """A line for each row, where there are too many for a column each."""
    keys = [key for key in _OVERVIEW if any(any(row.change[key]) for row in rows)]
    lines = [[row.name, *(_cell(row, key) for key in keys), row.even_target] for row in rows]
    title = "Skill is the share of hands that the stronger bot wins. --out FILE.csv has every measure."
    return Table(title, ["rules", *map(_OVERVIEW.__getitem__, keys), "even target"], lines)


def tuning_verdict(tuning: Tuning) -> list[str]:
    chosen, statuses = tuning.balances[-1], {want.status for want in tuning.wants}
    if "missed" in statuses:
        outcome = "No rules were found that meet every want. The nearest"
    elif "unclear" in statuses:
        outcome = "These deals cannot tell whether every want is met. The best choice"
    else:
        outcome = "Every want is met. The smallest change that was found to do so"
    stopped = " The search was stopped, so there may be a better choice." * tuning.stopped
    return [
        f"{outcome}: {chosen.name}.",
        f"{counted(tuning.tried, 'set of rules was', 'sets of rules were')} played.{stopped}",
    ]


def wants_table(tuning: Tuning) -> Table:
    start, chosen = tuning.balances
    lines = []
    for want in tuning.wants:
        style = style_of(want.key)
        _, low, high = (f"{value:{'+' * want.is_against_start}{style}}" for value in want.measure)
        before, after = (f"{measure_in(row, want.key)[0].mean:{style}}" for row in (start, chosen))
        lines.append(
            [want.want, want.status, before, after, f"{low} to {high}" + " (the change)" * want.is_against_start]
        )
    return Table("", ["want", "status", "start", "chosen", "95% interval"], lines)
