"""What calamine does not tell about a workbook's tabs, though a count or a name depends on it.

Rows and columns are counted from 0.
"""

import io
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from xml.etree import ElementTree
from zipfile import ZipFile

from tracker.errors import InputError
from tracker.model import limits
from tracker.sheets.cells import UNCALCULATED

Cell = tuple[int, int]
# Number formats that make a name of a number, such as 000 or "L-"000, and those of percentages.
_TOKEN = r'"[^"]*"|\\.|[-/ 0]'
_makes_a_name = re.compile(rf'(?=["\\]|.*00)(?:{_TOKEN})*0').fullmatch
_makes_a_percentage = re.compile(r"[#0.,]+ ?%").fullmatch
_XLSX_CELL = rb'<(?:\w+:)?c (?=[^>]*\br="([A-Z]+)(\d+)")'


@dataclass
class Details:
    counts_from_1904: bool = False
    shown: dict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    merged: list[tuple[Cell, Cell]] = field(default_factory=list)


def of_xlsx(archive: ZipFile) -> list[Details]:
    book = archive.read("xl/workbook.xml")
    from_1904 = bool(re.search(rb'date1904="(1|true)"', book))
    # A program that cannot calculate stores no value for a formula, or stores 0 and sets this.
    stand_in = rb"0?" if re.search(rb'fullCalcOnLoad="(1|true)"', book) else rb""
    no_value = rb"<(?:\w+:)?f\b[^>]*(?:/>|>[^<]*</[\w:]+>)\s*(?:<[\w:]+ ?/>|<[\w:]+>%s</[\w:]+>)?"
    uncalculated = rb'(?![^>]*t="str")[^>]*>\s*' + no_value % stand_in + rb"\s*</(?:\w+:)?c>"
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    parts = {link.get("Id"): link.get("Target", "").rpartition("xl/")[2] for link in links}
    formats, found = _telling_styles(archive), []
    for tab in ElementTree.fromstring(book).iterfind("{*}sheets/{*}sheet"):
        link = next(value for name, value in tab.items() if name.endswith("}id"))
        xml, details = archive.read(f"xl/{parts[link]}"), Details(from_1904)
        _check_xlsx_area(xml)
        if re.search(rb"[<:]f[ >]", xml):
            for letters, row in re.findall(_XLSX_CELL + uncalculated, xml):
                details.shown[int(row) - 1][_column(letters)] = UNCALCULATED
        for style, code in formats.items():
            number = rb'(?![^>]*\bt="[^n])[^>]*\bs="%d"[^>]*>\s*<(?:\w+:)?v>([\d.eE-]+)<' % style
            for letters, row, digits in re.findall(_XLSX_CELL + number, xml):
                details.shown[int(row) - 1][_column(letters)] = _as_shown(float(digits), code)
        found.append(details)
    return found


def _telling_styles(archive: ZipFile) -> dict[int, str]:
    """The styles whose number format changes what a cell means, each with that format."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = {f.get("numFmtId"): f.get("formatCode", "") for f in styles.iterfind(".//{*}numFmt")}
    formats = {"2": "0.00", "9": "0%", "10": "0.00%"} | formats  # those that are built in
    codes = (formats.get(xf.get("numFmtId"), "") for xf in styles.iterfind("{*}cellXfs/{*}xf"))
    return {style: code for style, code in enumerate(codes) if _is_telling(code)}


def _is_telling(code: str) -> bool:
    first = code.partition(";")[0]
    return bool(_makes_a_name(first) or first == "0.00" or _makes_a_percentage(first))


def _as_shown(value: float, code: str) -> str:
    """A percentage keeps all of its digits. A name's fill the format's zeros from the right."""
    code = code.partition(";")[0]
    if _makes_a_percentage(code):
        return f"{value * 100:.13g}%"
    if code == "0.00" and round(value, 2) == value:  # lot 1.10 is not lot 1.1
        return f"{value:.2f}"
    if code == "0.00" or value < 0 or value >= 1e15 or value % 1:
        return f"{value:.15g}"
    tokens = re.findall(_TOKEN, code)
    digits = str(int(value)).zfill(zeros := tokens.count("0"))
    fillings = iter([digits[: len(digits) - zeros + 1], *digits[len(digits) - zeros + 1 :]])
    return "".join(next(fillings) if token == "0" else token.strip('"\\') for token in tokens)


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1])) - 1


def _check_xlsx_area(xml: bytes) -> None:
    # The stated dimension includes cells that are only styled, so it can clear a tab but no more.
    stated = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', xml[:4096])
    if not stated or int(stated[2]) * (_column(stated[1]) + 1) > limits.WORKBOOK_CELLS:
        filled = re.findall(_XLSX_CELL + rb"[^>/]*>(?!</c>)", xml)
        columns = map(_column, {letters for letters, _ in filled})
        _check_area(max((int(row) for _, row in filled), default=0), max(columns, default=0) + 1)


def _check_area(height: int, width: int) -> None:
    """A tab is read as one dense rectangle, so a stray cell far away can cost gigabytes."""
    if height * width > limits.WORKBOOK_CELLS:
        raise InputError(
            f"A tab of the workbook spans over {limits.WORKBOOK_CELLS:,} cells, and would "
            "unpack past the limit of 1 GiB. Delete any stray cell, or save it as CSV."
        )


def of_ods(archive: ZipFile) -> list[Details]:
    settings, *tabs = archive.read("content.xml").split(b"<table:table ")
    # Only a spreadsheet program calculates. From any other, a formula's 0 is a stand-in.
    about = archive.read("meta.xml") if "meta.xml" in archive.namelist() else b""
    no_value = (
        rb"(?!.*value=)"
        if re.search(rb"generator>[^<]*(Office|Google)", about)
        else rb'(?!.*value="(?!0"))'
    )
    is_uncalculated = re.compile(no_value + rb'(?!.*type="string").*formula=', re.S).match
    return [
        _ods_tab(xml, Details(b'date-value="1904-' in settings), is_uncalculated) for xml in tabs
    ]


def _ods_tab(xml: bytes, details: Details, is_uncalculated: Callable[[bytes], object]) -> Details:
    element = rb"<table:(?:covered-)?table-(row|cell)([ /][^>]*)?>"
    element += rb"(?:\s*<text:p>(0\d+|[A-Za-z][^<&]*\d|\d+-\d+)<)?"
    rows = columns = height = width = 0  # so far
    for kind, attributes, name in (each.groups(b"") for each in re.finditer(element, xml)):
        times = int(repeat[1]) if (repeat := re.search(rb'-repeated="(\d+)"', attributes)) else 1
        if kind == b"row":
            its_rows, rows, columns = range(rows, rows + times), rows + times, 0
            continue
        column, columns = columns, columns + times
        if spanned := re.search(rb'rows-spanned="(\d+)"', attributes):
            details.merged.append(((rows - 1, column), (rows - 2 + int(spanned[1]), column)))
        text = UNCALCULATED if is_uncalculated(attributes) else ""
        if b'type="float"' in attributes:
            text = text or name.decode()
        if b"value-type" in attributes or text:
            _check_area(height := max(height, rows), width := max(width, columns))
        if text:
            for row in its_rows:
                details.shown[row].update(dict.fromkeys(range(column, columns), text))
    return details


def of_xls(data: bytes) -> list[Details]:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=data,
        formatting_info=True,
        ignore_workbook_corruption=True,
        logfile=io.StringIO(),
    )
    formats = [book.format_map.get(style.format_key) for style in book.xf_list]
    codes = [each.format_str if each else "" for each in formats]
    found = []
    for tab in book.sheets():
        found.append(details := Details(book.datemode == 1))
        for row, cells in enumerate(tab.get_rows()):
            for column, cell in enumerate(cells):
                if cell.ctype == xlrd.XL_CELL_TEXT and not cell.value:  # only a formula gives this
                    details.shown[row][column] = UNCALCULATED
                elif cell.ctype == xlrd.XL_CELL_NUMBER and _is_telling(codes[cell.xf_index]):
                    details.shown[row][column] = _as_shown(cell.value, codes[cell.xf_index])
    return found
