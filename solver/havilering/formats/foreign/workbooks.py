"""Excel workbooks. Each sheet becomes the CSV that Excel would save, so its rows keep their numbers."""

import csv
import datetime
import io
import warnings
import zipfile
from collections.abc import Iterable

from havilering.errors import ReadError, TooLargeError


def _cell_text(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return value.date().isoformat()
    return "" if value is None else " ".join(str(value).splitlines())


def _as_csv(rows: Iterable[tuple[object, ...]], max_bytes: int) -> str:
    text, width = io.StringIO(), 0
    writer = csv.writer(text, lineterminator="\n")
    for row in rows:
        width = max(width, len(row))
        writer.writerow([*map(_cell_text, row), *[""] * (width - len(row))])
        if text.tell() > max_bytes:
            raise TooLargeError(f"a sheet is longer than the limit of {max_bytes >> 20} MB")
    return text.getvalue()


def sheets_in(data: bytes, max_bytes: int) -> list[tuple[str, str]]:
    """Return the title and the table of each sheet that has anything in it."""
    import openpyxl

    sheets = []
    try:
        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > max_bytes:
            raise TooLargeError(f"unpacked, it is longer than the limit of {max_bytes >> 20} MB")
        with warnings.catch_warnings(action="ignore"):  # They are about styles, which we do not read.
            for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # Some programs record them wrongly, which would drop cells.
                sheets.append((sheet.title, _as_csv(sheet.iter_rows(values_only=True), max_bytes)))
    except ReadError:
        raise
    except Exception:  # A damaged workbook can fail in the zip, XML or openpyxl layers, in many ways.
        raise ReadError("this is no whole .xlsx workbook of up to 16 MB; unpack it, or save it as CSV") from None
    return [(title, table) for title, table in sheets if table.strip(',"\n ')]
