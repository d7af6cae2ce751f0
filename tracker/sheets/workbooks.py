"""The tabs of an XLSX, XLS or ODS workbook."""

import io
import zipfile
from collections.abc import Iterator
from functools import partial
from typing import Any

from python_calamine import CalamineWorkbook, CellError, SheetVisibleEnum

from tracker.errors import InputError, quoted
from tracker.model import limits
from tracker.sheets import workbook_details
from tracker.sheets.grid import Tab
from tracker.sheets.roles import MissingColumns
from tracker.sheets.workbook_details import Details


def tabs(data: bytes, wanted: str | None) -> list[Tab]:
    """The tab that is wanted, or else those that are not hidden."""
    try:
        return list(_tabs(data, wanted))
    except (InputError, KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:  # a broken file fails in many ways, and can make calamine panic
        raise InputError(
            f"The workbook cannot be read ({quoted(error)}). Save it again, as XLSX or CSV."
        ) from None


def _tabs(data: bytes, wanted: str | None) -> Iterator[Tab]:
    is_ods, details = b"opendocument" in data[:100], _details(data)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    if wanted and wanted.casefold() not in map(str.casefold, book.sheet_names):
        names = ", ".join(map(quoted, book.sheet_names))
        raise MissingColumns(f"The workbook has no tab {quoted(wanted)}. It has {names}.")
    hidden = [tab.name for tab in book.sheets_metadata if tab.visible != SheetVisibleEnum.Visible]
    for place, name in enumerate(book.sheet_names):
        is_read = name.casefold() == wanted.casefold() if wanted else name not in hidden
        if not is_read:
            continue
        sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
        if sheet.start is None or sheet.end is None:
            continue
        its = details[place] if place < len(details) else Details()
        merged = its.merged if is_ods else sheet.merged_cell_ranges
        margin = sheet.start[1]  # calamine's rows begin at the first column that is used
        yield Tab(
            rows=partial(_rows, sheet, its),
            length=sheet.end[0] + 1,
            name=name,
            merged=[(first[1] - margin, first[0] + 1, last[0] + 1) for first, last in merged],
            counts_from_1904=its.counts_from_1904,
            others=[other for other in book.sheet_names if other != name],
        )


def _details(data: bytes) -> list[Details]:
    if not data.startswith(b"PK"):
        return workbook_details.of_xls(data)
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(part.file_size for part in archive.infolist()) > limits.FILE_BYTES:
        raise InputError(
            "The workbook unpacks past the limit of 1 GiB. Split it, or save it as CSV."
        )
    if "content.xml" in archive.namelist():
        return workbook_details.of_ods(archive)
    return workbook_details.of_xlsx(archive)


def _rows(sheet: Any, details: Details) -> Iterator[list[Any]]:
    for number, row in enumerate(sheet.iter_rows(preserve_errors=True)):  # #REF! is not a blank
        cells = [cell.value if isinstance(cell, CellError) else cell for cell in row]
        for column, text in details.shown.get(number, {}).items():
            if 0 <= (place := column - sheet.start[1]) < len(cells):
                cells[place] = text
        yield cells
