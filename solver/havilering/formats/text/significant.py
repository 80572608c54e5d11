"""Words that matter: those that may never be passed over."""

import re

from havilering.errors import ReadError
from havilering.rules.notation import shortened

SEAT = r"(?:north|east|south|west|[NESW]|(?:seat[ _]?)?[0-9])"
EXAMPLE = "a deal can be typed as four lines like `N: AJ84.K93.QT62.75`, under a line like `dealer: W, season: H`"
UNNAMED_CARD = "x stands for any small card, but here every rank counts, so each card must be named"
TO_NAME_THE_PLAYERS = "name the players clockwise from North, as in `Players: Andy, Bea, Cal, Dee`"
_NAMED_DEALER = re.compile(r"(?i:dealer|leader)\W{1,3}([^\W\d_]{2,24})\W*")
_MATTERS = re.compile(
    r"""(?<![a-z])(?:
        dealer|dlr|dealt[ ]by|season
        |(?:leads?|leader|led|winter|spring|summer|autumn|seats?|north|east|south|west|partner|declarer|dummy|[lr]ho
          |spades|hearts|diamonds|clubs)(?![a-z])
    )
    |[♠♥♦♣]
    |(?-i:(?<![\w.])(?:  # in capitals only, since "as", "ah" and "ad" are words
        (?:10|[2-9TJQKA])[SHDC]|[SHDC](?:10|[TJQKA])  # a card
        |[NESW](?![./])  # a seat
        |(?=[AKQJT][0-9AKQJT]{2})A?K?Q?J?(?:T|10)?9?8?7?6?5?4?3?2?  # a holding
        |[0-9]?S[0-9AKQJT]{0,14}H[0-9AKQJT]{0,14}D[0-9AKQJT]{0,14}C[0-9AKQJT]{0,14}  # a hand
    )(?!\w))
    |[0-9AKQJT]{0,14}\.[0-9AKQJT]{0,14}[AKQJT][0-9AKQJT]{0,14}\.[0-9AKQJT]{1,14}  # part of a dotted hand
    |(?<!\w)(?:[TJQKA][shdc])?(?:10|[2-9])[shdc](?:10|[2-9TJQKA])[shdc]  # cards run together
    |(?<!\w)[2-9][shdc]\W{1,3}[2-9TJQKA][shdc](?!\w)""",
    re.IGNORECASE | re.VERBOSE,
)


def first_that_matters(text: str) -> str | None:
    """The first part of a normalised text that names a seat, a dealer, a leader or a season, or holds cards."""
    found = _MATTERS.search(text)
    return found[0] if found else None


def not_understood(text: str) -> ReadError:
    if named := _NAMED_DEALER.fullmatch(text.strip()):
        return ReadError(f"{shortened(named[1])} is neither a seat nor a player's name; {TO_NAME_THE_PLAYERS}")
    return ReadError(f"cannot tell what {shortened(text.strip())} means here, and it may matter; {EXAMPLE}")
