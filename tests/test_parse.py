"""Any text gives a value or a clean refusal."""

import datetime as dt
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tracker import Beta, InputError, Lot
from tracker.model import names, parse, priors
from tracker.sheets import cells
from tracker.sheets.dates import date_reader

pieces = [
    "0",
    "1",
    "9",
    "2026",
    "260",
    "/",
    ",",
    ".",
    "-",
    "+",
    " ",
    "%",
    "e",
    "e999",
    "nan",
    "inf",
]
pieces += [
    "mean=",
    "strength=",
    "low=",
    "high=",
    "Beta(",
    ")",
    ":",
    "٣",
    "²",
    "\0",
    "\ud800",
    "Mar",
]
texts = st.text(max_size=20) | st.lists(st.sampled_from(pieces), max_size=8).map("".join)


@settings(max_examples=400)
@given(texts)
def test_any_text_is_read_or_refused(text):
    with suppress(InputError):
        successes, trials = parse.count(text)
        assert 0 <= successes <= trials <= 10**9 and trials
    with suppress(InputError):
        assert 0 < parse.rate(text) < 1
    with suppress(InputError):
        assert 0.001 <= priors.prior(text).shapes.alpha <= 1e9
    with suppress(InputError):
        assert parse.name(text).encode().strip()
    with suppress(InputError):
        assert isinstance(parse.date(text), dt.date)
    for read in (cells.whole, cells.day, cells.seed):
        with suppress(InputError):
            assert (read(text) or 0) >= 0
    with suppress(InputError):
        assert 0 <= (cells.share(text, 100) or [0])[0] <= 1
    with suppress(InputError):
        assert isinstance(date_reader([text], None)(text), dt.date | None)


@given(st.text())
def test_shielding_a_formula_is_reversible(text):
    assert cells.unescape_formula(cells.escape_formula(text)) == text
    assert not cells.escape_formula(text).startswith(tuple("=+-@\t\r"))


@pytest.mark.parametrize(
    "typed, shapes",
    [
        ("2,2", (2, 2)),
        ("Beta(0.07, 0.33)", (0.07, 0.33)),
        ("Jeffreys", (0.5, 0.5)),
        ("skeptical", (4, 16)),
        ("mean=80%, strength=20", (16, 4)),
        ("bench:2,20", (2, 20)),
        ((3, 4), (3, 4)),
        (Beta(1 / 3, 1e9), (1 / 3, 1e9)),
    ],
)
def test_every_way_to_give_a_prior(typed, shapes):
    assert Lot.from_counts(prior=typed).prior == Beta(*shapes)


@pytest.mark.parametrize(
    "typed",
    [
        "0,2",
        "nan,2",
        "inf,1",
        "2",
        "1,2,3",
        "mean=0.8",
        "mean=80,strength=2",
        "low=.9,high=.6",
        "firm",
    ],
)
def test_a_bad_prior_is_refused(typed):
    with pytest.raises(InputError, match="prior"):
        priors.prior(typed)


@pytest.mark.parametrize("typed", ["21/20", "0/0", "2.5/10", "70%", "-1/5", "14", (1.5, 2), None])
def test_a_bad_count_is_refused_with_an_example(typed):
    with pytest.raises(InputError, match="/20"):
        parse.count(typed)


def test_a_bare_80_is_no_rate():
    with pytest.raises(InputError, match="Did you mean 80%"):
        parse.rate("80")


@pytest.mark.parametrize(
    "new, is_slip",
    [
        ("lot-meridain", True),
        ("lot meridian", True),
        ("rey", True),
        ("lot-07", True),
        ("lot-8", False),
        ("bed-b", False),
        ("barley", False),
    ],
)
def test_a_slip_is_told_from_the_next_of_a_series(new, is_slip):
    assert bool(names.near_misses([new], ["lot-meridian", "rye", "lot-7", "bed-a"])) == is_slip


@pytest.mark.parametrize(
    "new, known, is_slip",
    [("meridian", "miridean", True), ("fescues", "fiscuas", False), ("ab", "ac", False)],
)
def test_a_longer_name_may_be_more_keystrokes_from_the_one_meant(new, known, is_slip):
    assert bool(names.near_misses([new], [known])) == is_slip


def test_a_count_may_be_dated_a_year_ahead_and_no_more():
    last = dt.date.today() + dt.timedelta(365)
    assert parse.date_counted(last) == last
    with pytest.raises(InputError, match="more than a year ahead"):
        parse.date_counted(last + dt.timedelta(1))


@pytest.mark.parametrize("typed, is_offered", [("1", True), ("99", True), ("100", False)])
def test_a_rate_is_offered_as_a_percentage_only_if_it_could_be_one(typed, is_offered):
    with pytest.raises(InputError) as refusal:
        parse.rate(typed)
    assert (f"Did you mean {typed}%?" in str(refusal.value)) == is_offered
