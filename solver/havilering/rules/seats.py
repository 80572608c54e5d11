"""What the seats are called: by their players' names, where those cannot be mistaken."""

import re
from collections.abc import Sequence

from havilering.errors import UsageError
from havilering.rules.cards import COMPASS_POINTS, SEAT_NUMBERS, SEATS
from havilering.rules.notation import as_card, shortened

_NAME = re.compile(r"[^\W\d_]\w{0,23}(?:(?:[ '’-]|\. )\w{1,24}){0,3}")
# Words that mean something else in a typed record.
_TAKEN = re.compile(
    r"na|[nesw]|ns|ew|us|them|we|they|north|east|south|west|seat\d?|[akqjt0-9x]{1}|(?-i:[AKQJT0-9]+)"
    r"|(?:(?:10|[2-9tjqka])[shdc])+|spades|hearts|diamonds|clubs|season|in|is|and|to|by"
    r"|deals?|dealer|dealt|leads?|leader|led|wins?|winner|won|tricks?|cards?|play(?:ed|ers?)?|points?|scores?|total"
    r"|hand|style|random|whist|manille|reward|ranks|house|rules|this|so|far",
    re.IGNORECASE,
)


def usable_names(players: Sequence[str]) -> dict[int, str]:
    """By seat. A name is left out if it is shared, or could be a card, a seat or a word of ours."""
    folded = [name.casefold() for name in players]
    return {
        seat: name
        for seat, name in enumerate(players)
        if _NAME.fullmatch(name)
        and folded.count(name.casefold()) == 1
        and not any(as_card(word) or _TAKEN.fullmatch(word) for word in _words_that_count(name))
    }


def _words_that_count(name: str) -> list[str]:
    """An initial after a name, as in "Sam W", is a part of it."""
    first, *rest = re.split(r"\.? |['’-]", name)
    return [name] if not rest else [word for word in (first, *rest) if len(word) > 1] or [first]


def seat_names(players: Sequence[str], fallback: Sequence[str] = SEAT_NUMBERS) -> tuple[str, ...]:
    names = usable_names(players)
    return tuple(names.get(seat, fallback[seat]) for seat in SEATS)


def seats_of(record: object) -> tuple[str, ...]:
    """Return what a record's seats are called. Simulated games name their bots, which are no people."""
    is_by_bots = "reward" in getattr(record, "origin", ())
    return seat_names(() if is_by_bots else getattr(record, "players", ()))


def seat_named(given: int | str, players: Sequence[str] = ()) -> int:
    """From its number, its compass point or its player's name."""
    choices = {name.casefold(): seat for seat, name in usable_names(players).items()}
    for seat, point in enumerate(COMPASS_POINTS):
        choices |= dict.fromkeys((str(seat), SEAT_NUMBERS[seat], point.lower(), point[0].lower()), seat)
    if (found := choices.get(str(given).strip().casefold())) is None:
        names = "".join(f"{name}, " for name in usable_names(players).values())
        raise UsageError(f"the seat must be one of {names}N, E, S, W, or 0 to 3, not {shortened(given)}")
    return found


def heading(name: str) -> str:
    """At the start of a line. A person's name is left as they wrote it."""
    return name.capitalize() if name in SEAT_NUMBERS else name


def side_name(seat: int, seats: Sequence[str] = SEAT_NUMBERS) -> str:
    one, other = seat % 2, seat % 2 + 2
    if (seats[one], seats[other]) == (SEAT_NUMBERS[one], SEAT_NUMBERS[other]):
        return f"seats {one} and {other}"
    return f"{seats[one]} and {seats[other]}"
