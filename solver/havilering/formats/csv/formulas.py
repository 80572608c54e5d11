"""Keeping text from being run as a formula, when a spreadsheet opens a file of ours."""

_FORMULA_STARTS = tuple("=+-@")


def _looks_like_formula(text: str) -> bool:
    return text.lstrip().startswith(_FORMULA_STARTS)


def quoted_if_formula(text: str) -> str:
    return f"'{text}" if _looks_like_formula(text) else text


def without_formula_quote(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _looks_like_formula(cell[1:]) else cell
