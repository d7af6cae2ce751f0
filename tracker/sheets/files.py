"""From a file, or rows in memory, to the tabs that its rows might be read from."""

import csv
import io
import itertools
import json
import os
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import IO, Any

import chardetng_py

from tracker.errors import InputError, option, quoted
from tracker.model import limits
from tracker.sheets.grid import Rows, Tab
from tracker.sheets.layout import Layout

Source = str | os.PathLike[str] | IO[bytes] | Iterable[Any]
_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_END = "\uffff"  # ends the text, and is a row of its own unless an open quote swallows it
# On the web these names mean the Windows code pages. Python's codecs of those names are narrower.
_CODE_PAGES = {"Shift_JIS": "cp932", "EUC-KR": "cp949", "Big5": "cp950"}


def file_name(source: Source) -> str | None:
    if not isinstance(source, str | os.PathLike):
        return None
    return os.fsencode(Path(source).name).decode(errors="replace")


def tabs_of(source: Source, layout: Layout) -> list[Tab]:
    """A workbook's tabs, or a text file under each separator that it might have."""
    if not isinstance(source, str | os.PathLike) and not hasattr(source, "read"):
        return [_in_memory(source)]
    data = _bytes(source)
    if data.startswith((_ZIP, _XLS)):
        from tracker.sheets.workbooks import tabs

        return tabs(data, layout.sheet)
    encoding = layout.encoding or _encoding(data)
    if data.count(b"\0", 0, 1000) > 2 and not encoding.lower().startswith(
        ("utf-16", "utf-32", "utf16")
    ):
        raise InputError("The file is neither text nor a workbook. Save it as CSV or XLSX.")
    breaks = max(data.count(b"\n"), data.count(b"\r"))
    length = breaks + (not data.endswith((b"\n", b"\r", b"\n\0")))
    return [
        Tab(partial(_text_rows, data, encoding, mark), length, encoding=encoding, separator=mark)
        for mark in ",;\t| "
    ]


def _bytes(source: Any) -> bytes:
    try:
        if hasattr(source, "read"):
            data = io.BytesIO()
            while part := source.read(2**20):
                data.write(part.encode() if isinstance(part, str) else part)
                _check_size(data.tell())
            return data.getvalue()
        _check_size(Path(source).stat().st_size)
        with Path(source).open("rb") as file:
            return _bytes(file)
    except OSError as error:
        raise InputError(
            f"Cannot read {quoted(source)}: {error.strerror}. Check the path."
        ) from None


def _check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise InputError("The file is past the limit of 1 GiB. Split it, and import the parts.")


def _encoding(data: bytes) -> str:
    if (unicode := json.detect_encoding(data)) != "utf-8":  # it reads byte-order marks
        return unicode
    telling = itertools.islice(itertools.filterfalse(bytes.isascii, io.BytesIO(data)), 20_000)
    found = chardetng_py.detect(b"".join(telling), allow_utf8=True)
    return _CODE_PAGES.get(found, found)


def _text_rows(data: bytes, encoding: str, separator: str) -> Rows:
    csv.field_size_limit(limits.FILE_BYTES)  # a long note is refused later, by its row
    try:
        lines = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
        rows = csv.reader(
            itertools.chain(lines, [_END]), delimiter=separator, skipinitialspace=True
        )
        lines_read = 0
        for number, row in enumerate(rows, 1):
            if row and row[-1].endswith(_END):
                if row != [_END]:
                    raise InputError(
                        f'Row {number} opens a quote (") and never closes it. Close it.'
                    )
            elif rows.line_num > lines_read + 1 and _swallows_rows(row, separator):
                raise InputError(
                    f'In row {number}, a quote or ditto mark (") swallows the rows below it, up to '
                    "the next such mark. Write out or remove those marks."
                )
            else:
                yield row
            lines_read = rows.line_num
    except (UnicodeError, LookupError):
        raise InputError(
            f"The file cannot be read as {quoted(encoding)}. Save it as CSV or XLSX, "
            f"or name its encoding, as in {option('encoding', 'cp1250')}."
        ) from None


def _swallows_rows(row: list[str], separator: str) -> bool:
    """Two ditto marks are valid CSV for one cell, which holds the rows between them.

    Unlike a note of several lines, such a cell has a line with numbers where its row has them.
    """
    numbers = {place for place, cell in enumerate(row) if cell.strip().isdecimal()}
    for place, cell in enumerate(row):
        lines = (separator * place + cell).splitlines() if {"\n", "\r"} & set(cell) else []
        for cells in (line.split(separator) for line in lines):
            its_numbers = {at for at, text in enumerate(cells) if text.strip().isdecimal()}
            if len(cells) > max(place, 1) and its_numbers & numbers:
                return True
    return False


def _in_memory(source: Any) -> Tab:
    """A pandas or polars frame, or rows: mappings, or sequences under a header."""
    if hasattr(source, "itertuples"):
        frame = source.reset_index() if any(source.index.names) else source
        body = partial(frame.itertuples, index=False, name=None)
        return Tab(lambda: itertools.chain([list(frame.columns)], body()), len(frame) + 1)
    if hasattr(source, "iter_rows") and hasattr(source, "columns"):
        return Tab(lambda: itertools.chain([source.columns], source.iter_rows()), len(source) + 1)
    given = source if isinstance(source, Iterable) else [source]
    rows = list(itertools.islice(given, limits.IMPORT_ROWS + 2))
    if rows and all(isinstance(row, Mapping) for row in rows):
        headings = list(dict.fromkeys(itertools.chain.from_iterable(rows)))
        rows = [headings, *([row.get(heading) for heading in headings] for row in rows)]
    if not all(isinstance(row, list | tuple) for row in rows):
        raise InputError("Give a file, a DataFrame, or rows as dicts or as lists under a header.")
    return Tab(rows.__iter__, len(rows))
