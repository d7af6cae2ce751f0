"""What a cell says: each gives a value, None for a blank, or an InputError with the cause."""

import re
import unicodedata
from decimal import Decimal

from tracker.errors import InputError, quoted
from tracker.model import parse

_BLANKS = {"", "na", "n/a", "#n/a", "n.a.", "nan", "null", "-", "--", "–", "—", ".", "?"}
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_SEED = {"true": 1, "yes": 1, "y": 1, "false": 0, "no": 0, "n": 0}


def is_blank(text: str) -> bool:
    return text.lower() in _BLANKS


def escape_formula(text: str) -> str:
    """Text that a spreadsheet will not take for a formula. `unescape_formula` gives it back."""
    return "'" + text if _FORMULA.match(text) else text


def unescape_formula(text: str) -> str:
    return text[1:] if text[:1] == "'" and _FORMULA.match(text) else text


def label(text: str) -> str | None:
    return parse.label(unescape_formula(text), "the name")


def tray(text: str) -> str | None:
    return None if text == "NA" else label(text)  # R's blank; a lot may really be called so


def note(text: str) -> str | None:
    return parse.text(unescape_formula(text).replace("\r\n", "\n"), "the note")


def whole(text: str, decimal: str | None = None) -> int | None:
    if is_blank(text):
        return None
    spelled = unicodedata.normalize("NFKC", text).lstrip("'")
    if spelled.endswith("%"):
        raise InputError(f"{quoted(text)} is a percentage, not a count. Use --percent and --sown")
    readings = {number(spelled, mark) for mark in decimal or ".,"} - {None}
    if len(readings) > 1:
        raise InputError(
            f"{quoted(text)} may be thousands or a decimal. Name the decimal mark: "
            "--decimal . or --decimal ,"
        )
    value = readings.pop() if readings else None
    if value is None or value != value.to_integral_value():
        raise InputError(f"{quoted(text)} is not a whole number of seeds")
    if value < 0:
        raise InputError(f"{quoted(text)} is negative")
    return min(int(value), 10**10)  # far past the limit, where it is refused


def seed(text: str) -> int | None:
    """Whether one seed germinated."""
    if (value := _SEED[text.lower()] if text.lower() in _SEED else whole(text)) in (0, 1, None):
        return value
    raise InputError(f"{quoted(text)} is not 0 or 1, and --sown 1 means a row for each seed")


def day(text: str) -> int | None:
    """A day's number, as in 7, D7 or "day 7"."""
    if is_blank(text):
        return None
    if found := re.fullmatch(r"[^\d-]*(\d{1,6})(?:[.,]0+)?\D*", text):
        return int(found[1])
    raise InputError(f"{quoted(text)} is not a day's number. For dates, use --date")


def share(text: str, out_of: int) -> tuple[float, float] | None:
    """A percentage or fraction as a share of one, and how far rounding may have moved it."""
    if is_blank(text):
        return None
    spelled = unicodedata.normalize("NFKC", text)
    out_of = 100 if spelled.endswith("%") else out_of
    value = number(spelled.removesuffix("%").strip().replace(",", "."), ".")
    if value is None or not 0 <= value <= out_of:
        raise InputError(f"{quoted(text)} is not a number from 0 to {out_of}")
    decimals = max(-int(value.normalize().as_tuple().exponent), 0 if out_of == 100 else 2)
    return float(value / out_of), 0.5 * 10.0**-decimals / out_of


def number(spelled: str, mark: str) -> Decimal | None:
    """The number under that decimal mark, if it can be one."""
    grouping = " '’" + ("," if mark == "." else ".")
    fraction = rf"(?:[{mark}]\d{{0,30}})?"
    grouped = rf"[1-9]\d{{0,2}}(?:[{grouping}]\d{{3}})+{fraction}"
    plain = rf"(?:\d{{1,30}}|(?=[{mark}]\d)){fraction}(?:[eE][+-]?\d\d?)?"
    if not re.fullmatch(rf"[+-]?(?:{grouped}|{plain})", spelled):
        return None
    return Decimal(re.sub(f"[{grouping}]", "", spelled).replace(mark, "."))
