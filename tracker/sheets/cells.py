"""What a cell says: each gives a value, None for a blank, or an InputError with the cause."""

import math
import re
import unicodedata
from decimal import Decimal

from tracker.errors import Choice, InputError, option, quoted
from tracker.model import parse

_BLANKS = {"", "na", "n/a", "#n/a", "n.a.", "nan", "null", "-", "--", "–", "—", ".", "?"}
_BLANKS |= {"nd", "n.d.", "n.d", "n/d", "0/0"}
NEVER = ("inf", "+inf", "infinity", "∞")  # the day of the seeds that never came up
_UNITS = {
    r"d|days?|d[ií]as?|j|jours?|tage?n?|giorn[oi]|da[spit]": 1,
    r"h|hrs?|hours?|horas?|heures?|std|stunden?": 1 / 24,
    r"w|wks?|weeks?|semanas?|semaines?|wochen?": 7,
    r"months?|mes|meses|mois|monate?": 30.4375,
}
UNCALCULATED = "#UNCALCULATED!"  # stands for a workbook's formula that has no value
_is_an_error = re.compile(r"#(?:N/?[ADV]|[A-Z/0_¡¿]+[!?])|#{3,}|Err:\d+").fullmatch
_is_a_ditto = re.compile(r"""(?i)[-,;|\s]*["”“„〃'’]+[-,;|\s]*|[,;|]|ditto|idem|do\.""").fullmatch
_is_a_rounded_number = re.compile(r"\d(?:[.,]\d+)?[eE]\+\d\d").fullmatch
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_SEED = dict.fromkeys(("true", "yes", "y", "pass", "passed"), 1)
_SEED |= dict.fromkeys(("false", "no", "n", "fail", "failed"), 0)


def is_blank(text: str) -> bool:
    return text.lower() in _BLANKS


def escape_formula(text: str) -> str:
    """Text that a spreadsheet will not take for a formula. `unescape_formula` gives it back."""
    return "'" + text if _FORMULA.match(text) else text


def unescape_formula(text: str) -> str:
    return text[1:] if text[:1] == "'" and _FORMULA.match(text) else text


def label(text: str) -> str | None:
    if _is_an_error(text):
        raise InputError(f"{quoted(text)} is a spreadsheet's error, not a name. Type the name")
    if _is_a_ditto(text):
        raise InputError(f"{quoted(text)} is a ditto mark. Write the name out")
    if _is_a_rounded_number(text):
        raise InputError(
            f"{quoted(text)} is a long number that has lost digits. Format the column as text, "
            "and enter it again"
        )
    return parse.label(unescape_formula(text), "the name")


def tray(text: str) -> str | None:
    """NA is R's blank here, though a lot may really be called so."""
    return None if text in ("NA", "#N/A") else label(text)


def note(text: str) -> str | None:
    if text == UNCALCULATED:
        return None
    return parse.text(unescape_formula(text).replace("\r\n", "\n"), "the note")


def whole(text: str, decimal: str | None = None) -> int | None:
    if is_blank(text):
        return None
    spelled = unicodedata.normalize("NFKC", text).lstrip("'")
    if spelled.endswith("%"):
        raise InputError(f"{quoted(text)} is a percentage, not a count. Use {option('percent')}")
    readings = {number(spelled, mark) for mark in decimal or ".,"} - {None}
    if len(readings) > 1:
        raise InputError(
            f"{quoted(text)} may be thousands or a decimal",
            Choice("the decimal mark is a point", {"decimal": "."}),
            Choice("the decimal mark is a comma", {"decimal": ","}),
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
    raise InputError(
        f"{quoted(text)} is not 0 or 1, and {option('sown', 1)} means a row for each seed"
    )


def day(text: str, heading: str = "") -> float | None:
    """Days, as in 7, 0.5, D7, "2 weeks" or 36h. The heading of its column may give the unit."""
    if text.lower() in NEVER:
        return math.inf
    if is_blank(text):
        return None
    if not (found := re.fullmatch(r"[^\d-]*?((?:\d{1,6}|^)[.,]\d+|\d{1,6})\D*", text)):
        raise InputError(f"{quoted(text)} is not a day's number. For dates, use {option('date')}")
    return float(found[1].replace(",", ".")) * (days_in_unit(f"{text} {heading}") or 1)


def days_in_unit(text: str) -> float | None:
    """The length of the first unit of time that it names."""
    words = re.findall(r"[^\W\d_]+", text.lower())
    units = (days for word in words for unit, days in _UNITS.items() if re.fullmatch(unit, word))
    return next(units, None)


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
