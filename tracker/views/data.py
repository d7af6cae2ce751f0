"""CSV and JSON, written a block at a time so that a million rows need little memory."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import is_dataclass
from typing import Any

import numpy as np
import orjson

from tracker.model.table import Array, Table, plain_values
from tracker.result import Result, shown_fields
from tracker.sheets.cells import escape_formula

_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]').search  # some spreadsheets split at ; or a tab as well


def csv_parts(table: Table) -> Iterator[bytes]:
    yield ",".join(table.columns).encode() + b"\n"
    for block in table.blocks():
        rows = zip(*map(_csv_cells, block.columns.values()), strict=True)
        yield b"\n".join(map(b",".join, rows)) + b"\n"


def spreadsheet_parts(table: Table) -> Iterator[bytes]:
    """CSV that Excel reads rightly: without a byte-order mark it takes UTF-8 for a local code."""
    texts = (cell for column in table.columns.values() if column.dtype == object for cell in column)
    if not all(str(text).isascii() for text in filter(None, texts)):
        yield codecs.BOM_UTF8
    yield from csv_parts(table)


def _csv_cells(column: Array) -> list[bytes]:
    if column.dtype.kind in "ifb" and not np.ma.is_masked(column):
        # orjson spells a whole column of numbers, exactly, ten times as fast as Python does.
        spelled = orjson.dumps(np.ascontiguousarray(column), option=orjson.OPT_SERIALIZE_NUMPY)
        return spelled[1:-1].replace(b"null", b"").split(b",")
    cells = plain_values(column)
    return list(map({cell: _csv_cell(cell) for cell in set(cells)}.__getitem__, cells))


def _csv_cell(value: Any) -> bytes:
    if not isinstance(value, str):
        return b"" if value is None else str(value).lower().encode()
    text = escape_formula(value)
    return ('"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES(text) else text).encode()


def json_parts(value: Any) -> Iterator[bytes]:
    if isinstance(value, Table):
        yield b"["
        for place, block in enumerate(value.blocks()):
            yield b"," * (place > 0) + orjson.dumps(list(block))[1:-1]
        yield b"]"
    elif isinstance(value, Result):
        yield from json_parts(value.data())
    elif is_dataclass(value):
        yield from json_parts(shown_fields(value))
    elif isinstance(value, dict | list) and value:
        is_dict = isinstance(value, dict)
        for place, key in enumerate(value):
            yield b"," if place else b"{" if is_dict else b"["
            yield orjson.dumps(key) + b":" if is_dict else b""
            yield from json_parts(value[key] if is_dict else key)
        yield b"}" if is_dict else b"]"
    else:
        yield orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)
