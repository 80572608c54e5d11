"""Deal details: a match at the browser table as a short text, which replays from its deal number."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence

from havilering.dealing.table_matches import MatchOptions, replayed_hands
from havilering.errors import HavileringError, ReadError, UsageError, VersionError, require_choice
from havilering.formats.entries import Entry, Place, RawEntry
from havilering.formats.json import fields
from havilering.formats.text.leftovers import first_that_matters
from havilering.rules.cards import Cards
from havilering.rules.house import STANDARD, Rules
from havilering.rules.house_files import rules_from_json
from havilering.rules.notation import as_card, normalised, shortened
from havilering.rules.standing import FINISHES, Finish

# Version 1 has no Finish, and its matches end only with a hand. Before version 3, Rules may be left out, and
# then they are the standard ones. So version 3 is written only for house rules, which must not be lost with that line.
_VERSION = 3
_TITLE = re.compile(r"havilering\s+deal\s+details\W*(?:version\s*)?([0-9]{1,9})?", re.IGNORECASE)
_FIELD = re.compile(
    r"(deal|link|season|dealing|opponents|partner|finish|rules|hand\s+[0-9]{1,4})\s*:(.*)", re.IGNORECASE
)


def looks_like_details(text: str) -> bool:
    return any(_TITLE.match(normalised(line).strip().lstrip("> ")) for line in text[:4000].split("\n"))


def _unbreakable(value: object) -> str:
    """As JSON with no spaces, so that mail can wrap it anywhere."""
    return json.dumps(value, separators=(",", ":")).replace(" ", "\\u0020")


def _rules(values: Mapping[str, str]) -> Rules:
    if "rules" not in values and int(values["title"]) < 3:
        return STANDARD
    return rules_from_json(fields.text(values.get("rules"), "Rules").replace(" ", ""), "Rules")


def details_text(options: MatchOptions, link: str, lines: Sequence[Cards]) -> str:
    return "".join(
        f"{line}\n"
        for line in (
            f"Havilering deal details, version {2 if options.rules == STANDARD else _VERSION}",
            f"Deal: {options.number}",
            f"Link: {link}",
            f"Season: {options.season}",
            f"Dealing: {options.style}",
            f"Opponents: {options.opponents}",
            f"Partner: {options.partner}",
            f"Finish: {options.finish}",
            f"Rules: {_unbreakable(options.rules.to_json())}",
            *(f"Hand {hand}: {' '.join(cards)}".rstrip() for hand, cards in enumerate(lines, 1)),
        )
    )


def _texts(text: str) -> list[dict[str, tuple[int, str]]]:
    """Each text's fields, with their line numbers. Mail may have quoted the lines, or wrapped a long one."""
    texts: list[dict[str, tuple[int, str]]] = []
    key = ""
    for number, line in enumerate(text.split("\n"), 1):
        line = normalised(line).strip().lstrip("> ")
        if title := _TITLE.match(line):
            if int(title[1] or 1) > _VERSION:
                raise VersionError(
                    f"deal details version {title[1]} is newer than this release reads ({_VERSION}); upgrade havilering"
                )
            texts.append({"title": (number, title[1] or "1")})
            key = ""
        elif texts and (found := _FIELD.fullmatch(line)):
            if (key := " ".join(found[1].lower().split())) in texts[-1]:
                raise ReadError(f"line {number}: {found[1]} is given twice")
            texts[-1][key] = (number, found[2].strip())
        elif line and (key == "rules" or (key.startswith("hand") and as_card(line.split()[0]))):
            texts[-1][key] = (texts[-1][key][0], f"{texts[-1][key][1]} {line}")
        elif key != "link" and first_that_matters(line):
            raise ReadError(f"line {number}: cannot tell what {shortened(line)} means in deal details")
    return texts


def details_entries(name: str, text: str) -> Iterator[RawEntry]:
    for given in _texts(text):
        line, values = given["title"][0], {key: value for key, (_, value) in given.items()}
        try:
            number, suit = fields.integer(values.get("deal"), "Deal"), fields.suit(values.get("season"), "Season")
            style = fields.text(values.get("dealing"), "Dealing").lower()
            stated = values.get("finish", "hand" if int(values["title"]) < 2 else None)
            finish: Finish = require_choice("Finish", fields.text(stated, "Finish").lower(), FINISHES)
            options = MatchOptions(
                number, suit, style, values.get("opponents", "NA"), values.get("partner", "NA"), finish, _rules(values)
            )
            keys = [f"hand {hand}" for hand in range(1, 1 + max(1, sum(key.startswith("hand") for key in given)))]
            lines = []
            for key in keys:
                line = given.get(key, given["title"])[0]
                lines.append(fields.cards(fields.text(values.get(key), key.capitalize()), key.capitalize()))
            hands = replayed_hands(options, lines)
            for key in keys:
                line = given[key][0]
                game = next(hands).as_game(options.players)
                yield Entry(Place(name, line), game.to_json() | {"rules": game.rules.to_json()})
        except HavileringError as error:
            yield Entry(Place(name, line), ReadError(str(error)) if isinstance(error, UsageError) else error)
