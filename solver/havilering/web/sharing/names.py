"""The names that people give themselves, checked and compared by the standard rules for nicknames (RFC 8266)."""

import re
import unicodedata

import precis_i18n

from havilering.bots.names import names_a_bot
from havilering.errors import UsageError

MAX_NAME = 24  # characters
_NICKNAME = precis_i18n.get_profile("NicknameCaseMapped")
# These shape a Persian word or an emoji. They are kept in a name, but they never tell two names apart.
_JOINERS = re.compile("[\u200c\u200d\ufe0e\ufe0f\U000e0020-\U000e007f]")
# The rules refuse what Python's tables do not know, and phones have newer emoji than those.
_EMOJI = re.compile("[\U0001f000-\U0001faff]")
_BLANK_BRAILLE = "\u2800"
_RESERVED = re.compile(r"you|na|human|bot (?:north|east|south|west)")


def comparable(name: str) -> str:
    """Return the form in which two names that look alike are equal, or nothing if the name is not allowed."""
    plain = _EMOJI.sub(lambda emoji: f"[{ord(emoji[0])}]", _JOINERS.sub("", name).replace(_BLANK_BRAILLE, " "))
    try:
        key = str(_NICKNAME.enforce(plain))
    except UnicodeEncodeError:
        return ""
    return key if any(unicodedata.category(character)[0] in "LNPS" for character in key) else ""


def checked_name(given: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", given).split())
    if len(name) > MAX_NAME or not (key := comparable(name)):
        raise UsageError(f"a name must be from 1 to {MAX_NAME} letters or signs that can be seen")
    if names_a_bot(key) or _RESERVED.fullmatch(key):
        raise UsageError(f"“{name}” has another meaning at the table; choose another name")
    return name
