"""An analysis as one row of a CSV file, and back."""

import json
from typing import Any

from havilering.errors import ReadError
from havilering.formats.csv.cells import Row, RowKind, deal_in, hand_cells, integer
from havilering.formats.json import fields
from havilering.results.analyses import ANALYSIS_FORMAT, Analysis
from havilering.rules.cards import SEATS
from havilering.rules.house import rules_field
from havilering.rules.standing import standing_fields

_OWN = ("goal", "status", "value", "lower", "upper", "estimate", "depth")
_MAKING = ("seconds", "nodes", "release")
_ORIGIN = ("number", "hand", "style")
_BY_CARD = ("cards", "card_bounds", "card_estimates")
_COLUMNS = [
    *_OWN, "dealer", "seasonal_suit", *_ORIGIN, *(f"hand{seat}" for seat in SEATS), "leader", "trick", "line", *_MAKING,
    "rules", "extra",
]  # fmt: skip


def analysis_row(analysis: Analysis) -> dict[str, Any]:
    deal = analysis.deal
    by_card = {key: value for key, value in analysis.to_json().items() if key in _BY_CARD} if analysis.cards else {}
    return {
        **{name: getattr(analysis, name) for name in _OWN},
        "dealer": deal.dealer,
        "seasonal_suit": deal.seasonal_suit,
        **{name: deal.origin.get(name) for name in _ORIGIN},
        **hand_cells(deal.hands),
        "leader": deal.first_seat,
        "trick": " ".join(deal.trick),
        "line": " ".join(analysis.line),
        **{name: getattr(analysis, name) for name in _MAKING},
        "rules": rules_field(deal.rules).get("rules"),
        "extra": by_card | standing_fields(deal) or None,
    }


def _analysis_object(row: Row) -> dict[str, Any]:
    try:
        extra = dict(json.loads(row["extra"] or "{}"))
        seconds = float(row["seconds"].replace(",", ".")) if row["seconds"] else None
    except (ValueError, TypeError, RecursionError):
        raise ReadError("`seconds` must be a number, and `extra` a JSON object") from None
    by_card = {key: extra.pop(key) for key in _BY_CARD if key in extra}
    return {
        "format": ANALYSIS_FORMAT,
        **{name: row[name] or None for name in ("goal", "status", "release")},
        **{name: integer(row, name) for name in (*_OWN[2:], "nodes") if row[name]},
        "seconds": seconds,
        "line": list(fields.cards(row["line"], "line")),
        "deal": extra | deal_in(row, integer(row, "leader"), row["trick"]).to_json(),
        **by_card,
    }


ANALYSIS_ROWS = RowKind({"goal", "lower", "upper"}, _COLUMNS, (), _analysis_object)
