"""One seat's view, as JSON holds it: a hand and the cards played."""

from typing import Any

from havilering.errors import ReadError, VersionError
from havilering.formats.defaults import Defaults
from havilering.formats.json import fields
from havilering.formats.json.records import hand_from
from havilering.formats.json.standings import SCORE_KEY, with_standing
from havilering.formats.plays import rules_with_pack
from havilering.rules.histories import view_from
from havilering.rules.notation import shortened
from havilering.rules.standing import STANDING_KEYS
from havilering.rules.view import VIEW_FORMAT, View

_KEYS = {"format", "seat", "dealer", "seasonal_suit", "hand", "played", "ranks", "rules", *STANDING_KEYS}


def is_a_view(value: object) -> bool:
    if not isinstance(value, dict):
        return False
    name = str(value.get("format", ""))
    return name.startswith(VIEW_FORMAT[:-1]) or (not name and {"seat", "hand"} <= value.keys() and "hands" not in value)


def view_in(value: dict[str, Any], defaults: Defaults) -> View:
    fields.require_shallow(value)
    if value.get("format", VIEW_FORMAT) != VIEW_FORMAT:
        raise VersionError(f"{shortened(value['format'])} is not {VIEW_FORMAT}, which this release reads")
    if unknown := sorted(value.keys() - _KEYS - {SCORE_KEY, "players"}):
        raise ReadError(f"a view has no {shortened(unknown[0])}; it has {', '.join(sorted(_KEYS))}")
    given = {key: item for key, item in value.items() if item is not None}
    view = view_from(
        fields.seat(given.get("seat"), "seat"),
        hand_from(given.get("hand"), "hand"),
        fields.cards(given.get("played", []), "played"),
        defaults.dealer_for(fields.seat(given["dealer"], "dealer") if "dealer" in given else None),
        defaults.suit_for(fields.suit(given["seasonal_suit"], "seasonal_suit") if "seasonal_suit" in given else None),
        rules_with_pack(given, defaults),
    )
    return with_standing(view, given)
