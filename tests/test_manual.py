"""The manual's examples are run. As a script, this writes the command reference."""

import datetime as dt
import doctest
import re
from fractions import Fraction
from math import comb
from pathlib import Path

import click
import pytest
from support import ROOT, every_kind_of_event, sql, totals

from tracker import Ledger, Lot
from tracker.cli.app import tracker

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE = ROOT / "docs/commands.md"


def blocks(page, *kinds):
    return re.findall(rf"^```({'|'.join(kinds)})\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "console", "pycon")], ids=lambda p: p.name
)
def test_the_examples_do_what_they_show(cli, monkeypatch, page):
    """`cat` shows a file to make. A command shown with no output has only to succeed."""
    names = {}
    for kind, block in blocks(page, "console", "pycon"):
        if kind == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            assert doctest.DocTestRunner().run(test, clear_globs=False).failed == 0
            names = test.globs
        for program, line, shown in re.findall(r"^\$ (\w+) (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            if program == "cat":
                Path(line).write_text(shown)
            elif program == "export":
                monkeypatch.setenv(*line.split("="))
            else:
                done = cli.run(line)
                assert done.exit_code == shown.startswith("Error"), done.output
                check = doctest.OutputChecker().check_output
                assert not shown or any(
                    check(shown, output, doctest.ELLIPSIS)
                    for output in (done.output, as_on_the_manuals_day(done.output))
                ), done.output


def as_on_the_manuals_day(output):
    """Where an example gives no date, the manual shows what it printed on 2026-03-06."""
    since = dt.date.today() - dt.date(2026, 3, 6)
    return re.sub(r"\d{4}-\d\d-\d\d", lambda d: str(dt.date.fromisoformat(d[0]) - since), output)


def test_the_plain_sql_gives_the_standing_counts(db):
    ((_, query),) = blocks(ROOT / "docs/ledger.md", "sql")
    ledger = every_kind_of_event(Ledger(db))
    assert {name: (won, tried) for name, won, tried in sql(db, query)} == totals(ledger)


def test_deciding_after_every_seed_accepts_the_share_that_the_lesson_says():
    def is_accepted(germinated, sown):
        lot = Lot.from_counts([(germinated, sown)], above=0.5)
        return lot.decide(more=[1]).verdict == "accept"

    # How many sequences of seeds reach each number germinated without having been accepted.
    sequences, needed = [1], 1
    for sown in range(1, 201):
        while needed <= sown and not is_accepted(needed, sown):
            needed += 1
        sequences = [a + b for a, b in zip([0, *sequences], [*sequences, 0], strict=True)][:needed]
    at_some_point = 1 - Fraction(sum(sequences), 2**200)
    at_the_end = Fraction(sum(comb(200, germinated) for germinated in range(needed, 201)), 2**200)
    lesson = (ROOT / "docs/teaching.md").read_text("utf-8")
    assert f"once, after 200 seeds | {float(at_the_end):.1%} |" in lesson
    assert f"stop at the first accept | {float(at_some_point):.1%} |" in lesson


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_what_a_page_points_to_exists(page):
    text, tests = (
        page.read_text("utf-8"),
        "".join(each.read_text("utf-8") for each in ROOT.glob("tests/*.py")),
    )
    assert [
        link
        for link in re.findall(r'(?:\]\(|src=")(?!http)(.*?)[)"]', text)
        if not (page.parent / link).exists()
    ] == []
    assert [name for name in re.findall(r"`(test_\w+)`", text) if f"def {name}(" not in tests] == []


def reference():
    root = click.Context(
        tracker, info_name="tracker", terminal_width=100, **tracker.context_settings
    )
    parts = ["# Commands\n\nGenerated from `--help`.\n"]
    for name, command in tracker.commands.items():
        parts.append(
            f"## {name}\n\n```text\n{command.get_help(click.Context(command, root, name))}\n```\n"
        )
    return "\n".join(parts)


def test_the_reference_is_up_to_date():
    assert REFERENCE.read_text("utf-8") == reference(), "run: python tests/test_manual.py"


if __name__ == "__main__":
    REFERENCE.write_text(reference(), "utf-8")
