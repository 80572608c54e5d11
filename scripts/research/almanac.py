"""The almanac: the book of numbers that `report` writes, from more hands, as Markdown."""

import havilering
from havilering.results.documents import Chart, Heading, Pictures, Table
from havilering.studies.reports.numbers import book_of

_OPENING = """# An almanac for players

`scripts/findings almanac` remakes this page. `havilering report --out book.html` makes the same figures for
[any rules](studies.md#the-book-of-numbers), with pictures of games, and each chart's numbers as CSV."""
_WITH_A_TABLE = (
    "card-worth",
    "card-worth-in-season",
    "suit-lengths",
    "points-by-trick",
    "first-leads",
    "jack-havel-by-trick",
    "jack-havel-winner",
)


def _table(columns, rows):
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in (columns, ["---"] * len(columns), *rows))


def _numbers(chart):
    ((_, values, margins, _),) = chart.series
    if chart.kind == "rows" and margins:
        rows = [[place, f"{value:+.2f} ± {margins[place]:.2f}"] for place, value in values.items()]
        return _table([chart.place_label, chart.value_label], rows)
    figures = [f"{value:{'.0%' if chart.is_share else '.2f'}}" for value in values.values()]
    return _table([chart.place_label, *values], [[chart.value_label, *figures]])


def _markdown(setting, part):
    match part:
        case Heading():
            yield f"## {part.text}"
        case Table():
            yield from (f"{part.title}:", _table(part.columns, part.rows))
        case Chart():
            setting.save_plot(f"almanac-{part.name}", part, with_sentence=False)
            yield from (f"![{part.title}](plots/almanac-{part.name}.png)", part.sentence)
            yield from [_numbers(part)] if part.name in _WITH_A_TABLE else []
        case Pictures():
            pass
        case _:
            yield part


def almanac(setting):
    parts = book_of(havilering.Rules(), setting.size(1_000_000, 400), "D", setting.workers)
    paragraphs = [_OPENING, *(text for part in parts for text in _markdown(setting, part))]
    setting.path("docs/almanac.md").write_text("\n\n".join(paragraphs) + "\n", encoding="utf-8")
