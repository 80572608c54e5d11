"""The parts of our own printed output that hold free text, such as the name of a category or a cursor."""

import re

from havilering.formats.text.forms import Statement
from havilering.rules.house_text import changes_in
from havilering.rules.notation import RANK, without_colour

_ORIGIN = re.compile(
    r"(?=.*in season$)(?:deal (?P<number>[0-9]+), )?(?:hand (?P<hand>[0-9]+), )?(?:style (?P<style>\w+), )?"
    r"(?:reward (?P<reward>\w+), )?",
    re.IGNORECASE,
)
_CURSOR = re.compile(r"cursor: *(\S+)", re.IGNORECASE)
_PARTITION = re.compile(r"pointless partition|partition worth ([0-9,]{1,9}) points?", re.IGNORECASE)
_GAME_HEADING = re.compile(r"Trick +Leader +Cards +Winner +Points")
_CATEGORIES = re.compile(rf"(.{{1,110}}?(?:{RANK}[SHDC♠♥♦♣] +){{4}}.{{0,110}}?[0-9])(?:  ([^\s(\[#-].*))?")
_ANSWER_TITLE = re.compile(
    r"[^:]{1,300}: (?:-?[0-9]+, proven.*|(?:about|from|the best found is) .*stopped.*|the cards that gave something up)"
)
_ANSWER_LINE = re.compile(
    r"(?:Line|Then|Why|Sought|Card weights prove the bound): .*|if .{1,100} plays .*|.{1,200} gave up .*"
    r"|A limit stopped .*|This deal's own .*"
)


class Printed:
    """Give it each line in turn. It takes what is its own, and returns the rest for the lexer."""

    def __init__(self) -> None:
        self._has_categories = False  # whether rows end with the names of what they score
        self._is_in_an_answer = False

    def read(self, as_written: str, text: str, statement: Statement) -> str:
        plain = text.strip()
        if plain.lower().lstrip('"').startswith("house rules:"):  # A category's name is kept just as it is.
            changes = without_colour(as_written).partition(":")[2].replace("\xa0", " ").strip().rstrip(",;")
            statement.facts["rules"] = changes_in(changes.removesuffix('"') if plain[0] == '"' else changes)
        elif cursor := _CURSOR.fullmatch(plain):
            statement.facts["cursor"], statement.is_trailing = cursor[1], True
        elif title := _PARTITION.fullmatch(plain):
            statement.facts = {"is_a_partition": True} | ({"points": title[1].replace(",", "")} if title[1] else {})
            statement.is_break = self._has_categories = True
        elif _ANSWER_TITLE.fullmatch(plain) or (self._is_in_an_answer and _ANSWER_LINE.fullmatch(plain)):
            statement.is_trailing = self._is_in_an_answer = True
        else:
            return self._rest_of(text, statement)
        return ""

    def _rest_of(self, text: str, statement: Statement) -> str:
        if not text.strip() or _GAME_HEADING.fullmatch(text):
            statement.is_play = statement.is_announcement = self._has_categories = bool(text.strip())
            self._is_in_an_answer &= not text.strip()  # A review's summary follows a blank line.
        elif self._has_categories and (row := _CATEGORIES.fullmatch(text)):
            statement.claims().categories = tuple(name.strip() for name in (row[2] or "").split(",") if name.strip())
            return row[1]
        elif (origin := _ORIGIN.match(text.strip())) and origin[0]:
            statement.facts = {key: value for key, value in origin.groupdict().items() if value}
            if statement.facts.keys() == {"hand"}:
                statement.facts["label"] = int(origin["hand"][:9])
            statement.is_break = True
            return text.strip()[origin.end() :]
        return text
