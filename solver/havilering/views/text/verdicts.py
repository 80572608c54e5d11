"""What the rows of `balance` and `tune` come to, as sentences and tables for the terminal and the page."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from havilering.measuring.table import BY_CATEGORY, MEASURES, Definition, definition_of
from havilering.measuring.verdicts import LENGTH
from havilering.results.balances import NO_CHANGE, Balance, measure_in
from havilering.results.documents import Table
from havilering.results.tunings import Tuning
from havilering.rules.category_words import plural_name
from havilering.rules.house_words import house_sentence
from havilering.views.text.records import counted

MOST_IN_DETAIL = 6  # variants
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
    return ".1%" if definition_of(key).unit == "share" else ".2f"


def name_of(row: Balance) -> str:
    """One table must not call both a bot and the rules standard."""
    is_also_a_bot = any(bot.startswith("standard") for bot in (row.bots, row.weaker))
    return "usual rules" if row.name == "standard" and is_also_a_bot else row.name


def title_of(row: Balance) -> str:
    return f"{counted(row.deals, 'deal')}, played by {row.bots}; skill is over {row.weaker}"


def _before_and_after(row: Balance, key: str) -> str:
    now, change = measure_in(row, key)
    before, style = round(now.mean - change.mean, 5), style_of(key)
    return f"{MEASURES[key].title}: {'up' if change.mean > 0 else 'down'} from {before:{style}} to {now.mean:{style}}."


def headlines(row: Balance) -> list[str]:
    lines = [_before_and_after(row, key) for key in row.headlines if key != LENGTH] or [
        "No clear change in how it plays."
    ]
    if LENGTH in row.headlines:
        lines.append(f"{_before_and_after(row, LENGTH)} A target of {row.even_target:,} would restore that.")
    return lines


def verdict(rows: Sequence[Balance], index: int) -> list[str]:
    row = rows[index]
    changes = headlines(row) if index or any(map(any, row.change.values())) else []
    other_bots = [f"It is played by {row.bots}."] if row.bots != rows[0].bots else []
    return [*house_sentence(row.rules), *other_bots, *changes, _POINTLESS[row.pointless_game]]


def cautions(rows: Sequence[Balance]) -> Iterator[str]:
    first = rows[0]
    if games := min(filter(None, (row.training_games for row in rows)), default=None):
        yield (
            f"The bot learnt other trumps or another pack from {counted(games, 'game')}. "
            "The verdicts and the marks allow for what a longer training would change."
        )
    if first.retraining:
        keys = [key for key in ("skill_hands", "dealer_wins", "scoreless_tricks") if key in first.retraining]
        gaps = "; ".join(f"{MEASURES[key].title.lower()} {abs(first.retraining[key].mean):.1%}" for key in keys)
        yield f"Two trainings of the standard rules differ by: {gaps}. Each change's interval is wider by as much."


def _cell(row: Balance, key: str) -> str:
    (measure, change), style = measure_in(row, key), style_of(key)
    changed = "" if change == NO_CHANGE else f" ({change.mean:+{style}}{'*' * change.clear})"
    return f"{measure.mean:{style}} +/-{measure.margin:{style}}{changed}"


def _section_of(definition: Definition) -> str:
    if definition.kind.is_of_matches:
        return "Matches, which follow the target"
    return "In points, which follow their scale" if definition.unit == "points" else "How a hand plays"


def side_by_side(rows: Sequence[Balance]) -> list[Table]:
    """A column for each row."""
    sections: dict[str, dict[str, str]] = defaultdict(dict)
    for key, definition in MEASURES.items():
        sections[_section_of(definition)][key] = definition.title
    for table, category in product(BY_CATEGORY, rows[0].shares):
        key = f"{table}.{category}"
        sections[definition_of(key).title][key] = plural_name(category)

    def is_worth_a_line(key: str) -> bool:
        measures, changes = zip(*(measure_in(row, key) for row in rows), strict=True)
        return any(map(any, changes if len(rows) > 1 else measures))

    tables = []
    for heading, titles in sections.items():
        lines = [[title, *(_cell(row, key) for row in rows)] for key, title in titles.items() if is_worth_a_line(key)]
        tables += [Table(heading, ["", *map(name_of, rows)], lines)] if lines else []
    return tables


def overview(rows: Sequence[Balance]) -> Table:
    """A line for each row, where there are too many for a column each."""
    keys = {
        key: each.brief for key, each in MEASURES.items() if each.brief and any(any(row.change[key]) for row in rows)
    }
    lines = [[name_of(row), *(_cell(row, key) for key in keys), row.even_target] for row in rows]
    title = "Skill is the share of hands that the stronger bot wins. --out FILE.csv has every measure."
    return Table(title, ["rules", *keys.values(), "even target"], lines)


def tuning_verdict(tuning: Tuning) -> list[str]:
    chosen, statuses = tuning.balances[-1], {want.status for want in tuning.wants}
    if tuning.is_unanswered:
        outcome = "The search was stopped before it found rules that meet every want. The nearest so far"
    elif "missed" in statuses:
        outcome = "No rules were found that meet every want. The nearest"
    elif "unclear" in statuses:
        outcome = "These deals cannot tell whether every want is met. The best choice"
    else:
        outcome = "Every want is met. The smallest change that was found to do so"
    stopped = " The search was stopped, so there may be a better choice." * (
        tuning.stopped and not tuning.is_unanswered
    )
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
