"""A set of rules, as plain data."""

import functools
import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from havilering.errors import DeckError, UsageError, require_choice, require_range
from havilering.rules.cards import RANKS, Cards, parse_ranks, ranks_of
from havilering.rules.combinations import COUNT_VALUES, Definitions, OwnCategory, combinations_in, sample_tricks
from havilering.rules.trumps import STANDARD_TRUMPS, TRUMPS

JACK, DEALERS_JACK, LAST, TRICK = "J. Havel", "J. Havel (d)", "Last", "Trick"
COMBINATION_POINTS = {
    "15": 1, "31": 3, "Pair": 2, "Prial": 9, "Morny": 12,
    "3-run": 3, "4-run": 9, "3-ruffle": 4, "4-ruffle": 10, "Flush": 1,
}  # fmt: skip
STANDARD_POINTS = COMBINATION_POINTS | {JACK: 3, DEALERS_JACK: 6, LAST: 2, TRICK: 0}
TARGET = 121
MOST_TARGET = 100_000
MOST_POINTS = 100
MOST_FOR_A_TRICK = 1000  # keeps every total within 16 bits
_MOST_VALUE = 50
_MOST_OWN_CATEGORIES = 8
_LONGEST_NAME = 60
_OLDER_NAMES = {
    "Jack Havel": JACK, "Jack Havel (dealer won)": DEALERS_JACK, "Final trick": LAST, "Double prial": "Morny",
    "Run of 3": "3-run", "Run of 4": "4-run", "Running flush of 3": "3-ruffle", "Running flush of 4": "4-ruffle",
}  # fmt: skip
_NAMES = {name.lower(): name for name in STANDARD_POINTS} | {old.lower(): new for old, new in _OLDER_NAMES.items()}


def category_name(name: str) -> str:
    """Today's name for a category. An unknown name is returned as it is."""
    return name if name in STANDARD_POINTS else _NAMES.get(" ".join(name.lower().split()), name)


def _table(key: str, given: object) -> Mapping[Any, Any]:
    if not isinstance(given, Mapping | None):
        raise UsageError(f"{key} must be a table, not {given!r:.60}")
    return given or {}


def _rank_letters(key: str, given: object) -> str:
    """In rising order, with any repeats."""
    is_text = isinstance(given, str | int) and not isinstance(given, bool)
    letters = "".join(str(given).upper().replace("10", "T").replace(",", " ").split())
    if not is_text or not letters or set(letters) - set(RANKS):
        raise UsageError(f"{key} must be written with the ranks {RANKS}, not {given!r:.60}")
    return "".join(sorted(letters, key=RANKS.index))


def _pack(given: object) -> str:
    ranks = _rank_letters("ranks", given)
    if len(set(ranks)) < len(ranks):
        raise UsageError(f"ranks {given!r} name a rank twice")
    return ranks


def _points(given: object) -> dict[str, int]:
    points: dict[str, int] = {}
    for name, value in _table("points", given).items():
        if (category := category_name(str(name))) not in STANDARD_POINTS:
            raise UsageError(f"points: {name!r} is not a category; they are {', '.join(STANDARD_POINTS)}")
        if category in points:
            raise UsageError(f"the points of {category} are given twice")
        points[category] = require_range(f"the points of {category}", value, 0, MOST_POINTS)
    return STANDARD_POINTS | points


def _values(given: object) -> tuple[int, ...]:
    values: dict[str, int] = {}
    for name, value in _table("values", given).items():
        if len(rank := _rank_letters("a key of values", name)) > 1:
            raise UsageError(f"a key of values must be one rank, not {name!r:.60}")
        if rank in values:
            raise UsageError(f"values.{rank} is given twice")
        values[rank] = require_range(f"values.{rank}", value, 0, _MOST_VALUE)
    return tuple((COUNT_VALUES | values).values())


def _own_name(given: object) -> str:
    name = " ".join(str(given).split())
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
        raise UsageError(f"categories: a name must be 1 to {_LONGEST_NAME} printable characters, not {given!r:.80}")
    if "," in name:
        raise UsageError(f"categories.{name}: a name cannot hold a comma, since commas part a trick's categories")
    if category_name(name) in STANDARD_POINTS:
        raise UsageError(f"categories.{name}: that is a built-in category; set what it is worth under [points]")
    return name


def _own_category(name: str, given: object) -> OwnCategory:
    key = f"categories.{name}"
    fields = _table(key, given)
    if unknown := fields.keys() - {"count", "ranks", "points"}:
        raise UsageError(f"{key}: unknown key {unknown.pop()!r:.60}; the keys are count, ranks and points")
    if "points" not in fields or ("count" in fields) == ("ranks" in fields):
        raise UsageError(f"{key} needs points, and either a count or ranks")
    points = require_range(f"{key}.points", fields["points"], 0, MOST_POINTS)
    if "count" in fields:
        return OwnCategory(name, points, require_range(f"{key}.count", fields["count"], 1, 4 * _MOST_VALUE), None)
    if len(ranks := _rank_letters(f"{key}.ranks", fields["ranks"])) > 4:
        raise UsageError(f"{key}.ranks must be 1 to 4 ranks, not {len(ranks)}")
    return OwnCategory(name, points, None, ranks)


def _own_categories(given: object) -> tuple[OwnCategory, ...]:
    own: dict[str, OwnCategory] = {}
    for written, fields in _table("categories", given).items():
        if (name := _own_name(written)).lower() in own:
            raise UsageError(f"categories.{name} is named twice")
        own[name.lower()] = _own_category(name, fields)
    if len(own) > _MOST_OWN_CATEGORIES:
        raise UsageError(f"categories: there can be {_MOST_OWN_CATEGORIES} at most, not {len(own)}")
    return tuple(sorted(own.values()))


class Key(NamedTuple):
    """A key of a rules file, which is also an argument of `Rules`."""

    value_in: Callable[["Rules"], Any]  # spelt out in full, as a file would give it
    is_table: bool = False
    decides_combinations: bool = False  # which ones a trick makes
    is_always_written: bool = False  # cursors and stores depend on which keys are


KEYS = {
    "points": Key(lambda rules: {name: rules[name] for name in STANDARD_POINTS}, is_table=True, is_always_written=True),
    "wrap": Key(lambda rules: rules.wrap, decides_combinations=True, is_always_written=True),
    "trumps": Key(lambda rules: rules.trumps),
    "ranks": Key(lambda rules: rules.ranks, decides_combinations=True),
    "target": Key(lambda rules: rules.target),
    "values": Key(lambda rules: count_values(rules), is_table=True, decides_combinations=True),
    "categories": Key(
        lambda rules: {own.name: own.to_json() for own in definitions_of(rules).own},
        is_table=True,
        decides_combinations=True,
    ),
}
SETTINGS = tuple(name for name, key in KEYS.items() if not key.is_table)


def all_fields(rules: "Rules") -> dict[str, Any]:
    """With the standard values spelt out."""
    return {name: key.value_in(rules) for name, key in KEYS.items()}


class Rules:
    """House rules: `Rules({"Pair": 0}, wrap=False, trumps="none")`. The arguments are the keys of a rules file.

    A category worth 0 is not listed, and nothing takes its place.
    """

    __slots__ = ("_definitions", "_hash", "_key", "_points", "_ranks", "_target", "_trumps")

    def __init__(
        self,
        points: Mapping[str, int] | None = None,
        *,
        wrap: bool = True,
        trumps: str = STANDARD_TRUMPS,
        ranks: str = RANKS,
        target: int = TARGET,
        values: Mapping[str, int] | None = None,
        categories: Mapping[str, Mapping[str, int | str]] | None = None,
    ) -> None:
        if not isinstance(wrap, bool):
            raise UsageError(f"wrap must be true or false, not {wrap!r}")
        self._definitions = Definitions(_values(values), wrap, _own_categories(categories))
        self._points = _points(points) | {own.name: own.points for own in self._definitions.own}
        self._trumps = require_choice("trumps", trumps, tuple(TRUMPS))
        self._ranks = _pack(ranks)
        self._target = require_range("target", target, 1, MOST_TARGET)
        self._key = repr(all_fields(self))
        self._hash = hash(self._key)
        if (
            values and count_values(self) != COUNT_VALUES
        ) or categories:  # the built-in categories alone cannot reach the limit
            most, trick = _dearest_trick(self)
            if most > MOST_FOR_A_TRICK:
                raise UsageError(
                    f"{'categories' if categories else 'values'}: a trick of the ranks {trick} could score {most:,}, "
                    f"and the limit is {MOST_FOR_A_TRICK:,}"
                )

    @property
    def wrap(self) -> bool:
        return self._definitions.wrap

    @property
    def trumps(self) -> str:
        return self._trumps

    @property
    def ranks(self) -> str:
        """Of the pack, in rising order."""
        return self._ranks

    @property
    def target(self) -> int:
        """Of a match."""
        return self._target

    def __getitem__(self, category: str) -> int:
        return self._points[category]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and self._key == other._key

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(Rules, **self.to_json()), ()  # a string's hash differs from process to process

    def __deepcopy__(self, memo: object) -> "Rules":
        """Rules never change. pandas copies every field of every row that it is given."""
        return self

    def __repr__(self) -> str:
        fields = self.to_json()
        return f"Rules({fields.pop('points')}, {', '.join(f'{key}={value!r}' for key, value in fields.items())})"

    def to_json(self) -> dict[str, Any]:
        """What differs from the standard rules, as a rules file would give it."""
        fields = {}
        for name, key in KEYS.items():
            value, usual = key.value_in(self), key.value_in(STANDARD)
            is_changed = value != usual
            if key.is_table:
                value = {entry: given for entry, given in value.items() if given != usual.get(entry)}
            if is_changed or key.is_always_written:
                fields[name] = value
        return fields


def definitions_of(rules: Rules) -> Definitions:
    return rules._definitions


def count_values(rules: Rules) -> dict[str, int]:
    return dict(zip(RANKS, definitions_of(rules).values, strict=True))


def categories_of(rules: Rules) -> list[str]:
    """All that the rules name, whatever they are worth."""
    return list(rules._points)


@functools.lru_cache(maxsize=16)
def _ways_to_score(definitions: Definitions, pack: str) -> dict[tuple[Cards, bool], str]:
    """Each set of combinations that a trick can make, with or without a jack, and the ranks of one such trick."""
    ways: dict[tuple[Cards, bool], str] = {}
    for trick in sample_tricks(pack):
        ranks = "".join(card[0] for card in trick)
        way = tuple(category for category, _ in combinations_in(trick, definitions)), "J" in ranks
        ways[way] = max(ranks, ways.get(way, ""))
    return ways


def _dearest_trick(rules: Rules) -> tuple[int, str]:
    definitions = definitions_of(rules)
    without_points = definitions._replace(own=tuple(own._replace(points=1) for own in definitions.own))
    always, jack = rules[TRICK] + rules[LAST], max(rules[JACK], rules[DEALERS_JACK])
    return max(
        (sum(map(rules.__getitem__, categories)) + always + jack * has_a_jack, ranks)
        for (categories, has_a_jack), ranks in _ways_to_score(without_points, rules.ranks).items()
    )


@functools.lru_cache(maxsize=64)
def most_for_a_trick(rules: Rules) -> int:
    return _dearest_trick(rules)[0]


@functools.lru_cache(maxsize=64)
def combination_rules(rules: Rules) -> Rules:
    """Only what decides a trick's combination points, so that rules which agree on that share their tables."""
    fields = rules.to_json()
    points = {name: value for name, value in fields["points"].items() if name in COMBINATION_POINTS}
    kept = {name: value for name, value in fields.items() if KEYS[name].decides_combinations}
    return Rules(points, **kept)


def with_points(rules: Rules, points: Mapping[str, int]) -> Rules:
    """The same rules, with other points for some categories, built in or the designer's own."""
    fields = rules.to_json()
    for name, value in points.items():
        if name in STANDARD_POINTS:
            fields["points"][name] = value
        else:
            fields["categories"][name]["points"] = value
    return Rules(**fields)


@functools.lru_cache(maxsize=256)
def counting_rules(rules: Rules) -> Rules:
    """Only what decides which combinations a trick makes, with every one of them worth something.

    Any points are a weighted sum of those counts, so rules that differ only in their points share their tables.
    """
    worth_something = COMBINATION_POINTS | {own.name: 1 for own in definitions_of(rules).own}
    return combination_rules(with_points(rules, worth_something))


def common_factor(rules: Rules) -> int:
    return math.gcd(*map(rules.__getitem__, categories_of(rules))) or 1


@functools.lru_cache(maxsize=256)
def in_lowest_terms(rules: Rules) -> Rules:
    """All that matters to the play of a hand: the points are divided by their common factor, and there is no target."""
    factor = common_factor(rules)
    lowest = with_points(rules, {category: rules[category] // factor for category in categories_of(rules)})
    return Rules(**{key: value for key, value in lowest.to_json().items() if key != "target"})


def pack_for(rules: Rules, ranks: str | None) -> str:
    """The ranks to use, where the caller may have named some too."""
    if ranks is None:
        return rules.ranks
    given = parse_ranks(ranks)
    if rules.ranks not in (RANKS, ranks_of(given)):
        raise UsageError(f"the ranks {given} disagree with the rules, whose pack is {rules.ranks}")
    return given


def require_pack(cards: Iterable[str], rules: Rules) -> None:
    if rules.ranks != RANKS and (strays := [card for card in cards if card[0] not in rules.ranks]):
        raise DeckError(f"{strays[0]} is not in the rules' pack, whose ranks are {rules.ranks}")


STANDARD = Rules()


def rules_field(rules: Rules) -> dict[str, Any]:
    """How a result records its rules: not at all when they are standard."""
    return {} if rules == STANDARD else {"rules": rules.to_json()}
