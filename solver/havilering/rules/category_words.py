"""The scoring categories in plain words."""

from havilering.rules.house import DEALERS_JACK, JACK, LAST, TRICK, Rules, definitions_of

WORDS = {
    "15": ("fifteen", "each set of cards whose count values make 15"),
    "31": ("thirty-one", "each set of cards whose count values make 31"),
    "Pair": ("pair", "just two cards of a rank; two pairs score twice"),
    "Prial": ("prial", "just three cards of a rank"),
    "Morny": ("morny", "four cards of a rank"),
    "3-run": ("run of three", "each set of three ranks in a row, unless there are four"),
    "4-run": ("run of four", "four ranks in a row"),
    "3-ruffle": ("ruffle of three", "a run of three in one suit, instead of that run"),
    "4-ruffle": ("ruffle of four", "a run of four in one suit, instead of that run"),
    "Flush": ("flush", "four cards of one suit"),
    TRICK: ("the trick", "every trick"),
    JACK: ("Jack Havel", "the jack of the suit in season is in the trick"),
    DEALERS_JACK: ("Jack Havel to the dealer", "instead, if the dealer wins that trick in person"),
    LAST: ("last trick", "the final trick of the hand"),
}


def run_round_the_corner(rules: Rules) -> str | None:
    """One that the pack has, if it has any."""
    return next((" ".join(run) for run in ("KA2", "A23") if set(run) <= set(rules.ranks)), None)


def words_for(rules: Rules) -> dict[str, tuple[str, str]]:
    """Each category's name and meaning."""
    words = WORDS.copy()
    if corner := run_round_the_corner(rules):
        words["3-run"] = (WORDS["3-run"][0], f"{WORDS['3-run'][1]}; {corner} is {'a' if rules.wrap else 'no'} run")
    for own in definitions_of(rules).own:
        makers = f"that is just {' '.join(own.ranks)}" if own.ranks else f"whose count values make {own.count}"
        words[own.name] = (own.name, f"each set of cards {makers}")
    return words


def plural_of(name: str) -> str:
    """Of a built-in category's name, or the name itself where a hand can have only one."""
    if name[0].isupper() or name.endswith("trick"):
        return name
    noun, of, rest = name.partition(" of ")
    return {"flush": "flushes", "morny": "mornies"}.get(noun, noun + "s") + of + rest


def as_something_scored(category: str) -> str:
    """As it follows "scores": "a fifteen", or "Jack Havel"."""
    name = WORDS[category][0] if category in WORDS else f'"{category}"'
    if category in (TRICK, LAST):
        return "the points for " + ("the trick" if category == TRICK else "the last trick")
    return f"a {name}" if name[0].islower() else name


def plural_name(category: str) -> str:
    """For a chart or a table: "fifteens", or a designer's own name, marked if it reads like one of ours."""
    if category in WORDS:
        return plural_of(WORDS[category][0])
    is_taken = any(category.lower() == plural_of(name).lower() for name, _ in WORDS.values())
    return f"{category} (house)" if is_taken else category
