"""What reaches the terminal, a pipe and a notebook."""

import csv
import io
import os
import re
import shlex
import subprocess
import sys

import pandas as pd
import pytest
from support import TRACKER

import tracker
from tracker.cli.app import tracker as group

READINGS = [
    "history lot-meridian",
    "show lot-meridian --hdi",
    "events lot-meridian",
    "replay lot-meridian",
    "sensitivity lot-meridian",
    "decide lot-meridian --above 0.6",
    "predict lot-meridian --next 20",
    "predict lot-meridian --want 50",
    "compare lot-meridian --counts 25/25,0/42",
    "show --prior 30,30",
    "predict --counts 25/25,0/42 --next 5",
    "decide --counts 25/25,0/42 --above 0.3",
    "export",
]


@pytest.mark.parametrize("line", READINGS)
def test_every_reading_fits_80_columns_in_ascii_and_has_csv_and_json(cli, meridian, line):
    shown = cli(f"{line} --format table", charset="ascii")
    assert shown.isascii() and "\\" not in shown and "\x1b" not in shown
    assert max(map(len, shown.splitlines())) <= 80
    header, *rows = csv.reader(io.StringIO(cli(f"{line} --format csv")))
    assert rows and all(len(row) == len(header) for row in rows)
    assert cli.json(line)


def test_json_and_csv_are_complete_and_exact_where_a_table_is_cut(cli):
    line = f"history --counts {','.join(['1/3'] * 12_000)} --prior 0.07,0.33"
    steps, rows = (
        cli.json(line)["steps"],
        list(csv.DictReader(io.StringIO(cli(f"{line} --format csv")))),
    )
    assert len(steps) == len(rows) == 12_001
    assert (steps[0]["batch"], rows[0]["batch"], rows[-1]["batch"]) == (None, "", "12000")
    assert steps[-1]["alpha"] == float(rows[-1]["alpha"]) == 0.07 + 12_000
    assert "11,901 rows left out" in cli(line)


def test_text_stays_text(cli, ledger):
    name = "=cmd \x1b[31m[red] $(x)"
    ledger.log(name, "1/2", note="@SUM(A1)\nline\x07", tray="-A")
    for line in ("lots", "events", f"history {shlex.quote(name)}"):
        assert "\\x1b[31m[red]" in cli(line) and not re.search("[\x07\x1b]", cli(line))
        cells = [
            cell for row in csv.reader(io.StringIO(cli(f"{line} --format csv"))) for cell in row
        ]
        assert not [cell for cell in cells if cell.startswith(tuple("=@+-"))]


@pytest.mark.parametrize("name", ["it's $(x); y", "-dashed"])
def test_a_suggested_command_works_as_pasted(cli, name):
    cli(f"--db 'a b.db' log --tray A -- {shlex.quote(name)} 1/2")
    pasted = cli.refusal(f"--db 'a b.db' log --tray A -- {shlex.quote(name)} 2/2").splitlines()[-1]
    assert "Beta(5, 3)" in cli(pasted.strip().removeprefix("tracker "))


@pytest.mark.parametrize("line", ["history lot-meridian", "demo"])
def test_the_lines_to_paste_make_the_first_history_work(cli, line):
    told = cli.run(line).output.splitlines()
    for pasted in told[-3:]:
        shown = cli(pasted.strip().removeprefix("tracker "))
    assert "Beta(28, 16)" in shown


def test_the_demo_keeps_a_new_ledger_only(cli):
    assert "0.1111" in cli("demo kept.db")
    assert sorted(row["lot"] for row in cli.json("lots --db kept.db")) == [
        "campus-poll",
        "lot-meridian",
        "valve-pilot",
    ]
    assert "new file" in cli.refusal("demo kept.db")


def test_lots_puts_first_those_that_need_attention(cli, ledger):
    for name, counts in {"ash": ["40/40"], "birch": ["1/40"], "cedar": ["40/40", "0/40"]}.items():
        ledger.log(name, *counts)
    shown = cli("lots --above 0.5")
    assert re.findall(r"^(?:ash|birch|cedar)!?", shown, re.M) == ["birch", "cedar!", "ash"]
    assert ledger.location in shown


@pytest.mark.parametrize("name", ["", *group.commands])
def test_every_help_has_an_example(cli, name):
    assert re.search(rf"Example:\n +tracker {name}", cli(f"{name} --help" if name else ""))


def test_help_loads_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *TRACKER[1:], "log", "--help"],
        capture_output=True,
        text=True,
    )
    assert "click" in done.stderr and not re.search("sqlalchemy|scipy|numpy", done.stderr)


def test_an_everyday_command_loads_only_what_it_needs_and_survives_any_encoding(meridian):
    meridian.log("種子", "1/2")
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *TRACKER[1:], "history", "種子"],
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert b"Beta(3, 3)" in done.stdout and b"-*-" in done.stdout
    assert not re.search(rb"alembic|scipy\.stats|altair|tracker\.sheets", done.stderr)


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_colour_unless_told_not_to(lacking, no_color):
    if sys.platform == "win32":
        lacking("no pseudo-terminals on Windows")
    import pexpect

    env = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    shown = pexpect.run(shlex.join([*TRACKER, "replay", "--counts", "14/20,12/20"]), env=env)
    assert b"0.1111" in shown and (b"\x1b[" in shown) != bool(no_color)


def test_completion_offers_lot_names(meridian):
    from click.shell_completion import ShellComplete

    meridian.backup("other.db")
    meridian.new("lotus")
    completer = ShellComplete(group, {}, "tracker", "_TRACKER_COMPLETE")
    assert [each.value for each in completer.get_completions(["history"], "LOT")] == [
        "lot-meridian",
        "lotus",
    ]
    assert len(completer.get_completions(["--db", "other.db", "show"], "")) == 1


def test_a_notebook_gets_rows_tables_and_one_family_of_errors(meridian, capsys):
    lot = meridian.lot("lot-meridian")
    assert pd.DataFrame(lot.history())["alpha"].tolist() == [2, 16, 28]
    assert pd.DataFrame(lot.history().rows.columns)["beta"].tolist() == [2, 8, 16]
    assert "<td" in lot._repr_html_() and "Beta(28, 16)" in lot.replay()._repr_html_()
    for mistake in (
        lambda: meridian.lot("rye"),
        lambda: meridian.lot("lot-meridian", abov=0.5),
        lambda: lot.predict(1.5),
        lambda: lot.posterior.interval(95),
        lambda: lot.compare("rye"),
        lambda: meridian.import_sheet(None),
    ):
        with pytest.raises(tracker.TrackerError):
            mistake()
    assert capsys.readouterr() == ("", "")


def test_names_in_any_script_line_up(cli, ledger):
    """Hindi and Thai have vowel signs that take no cell, and each Chinese letter takes two."""
    cells = {"गेहूँ": 2, "ข้าว": 3, "水稻": 4, "sorgo": 5}
    for name in cells:
        ledger.new(name)
    rows = {line.split()[0]: line for line in cli("lots").splitlines() if line.strip()}
    gaps = {
        name: len(rows[name]) - len(name) - len(rows[name][len(name) :].lstrip()) for name in cells
    }
    assert len({cells[name] + gap for name, gap in gaps.items()}) == 1
