"""One mechanism asks: by number at a terminal, with commands in a script, by keyword in Python."""

import shlex
import sys

import pytest
from support import DATED, TRACKER, counts, saved, totals

from tracker import Ledger
from tracker.views.commands import shell_words

DISHES = "Species,petridish,Date,seeds,germ\n" + "".join(
    f"sedge,{dish},2026-03-{day:02},25,{y}\n"
    for dish, looks in enumerate([(2, 9, 1), (0, 11, 3)], 1)
    for day, y in zip((2, 9, 16), looks, strict=True)
)
PROPOSED = {
    "plain words": ("Variety;Seeds tested;Sprouted\nrye;50;41", [{"rye": (41, 50)}]),
    "plain headings are kept": ("lot,germinated,total,n\nrye,41,50,x", [{"rye": (41, 50)}]),
    "R's row names": (
        '"","gen","germ","n"\n"1","a",4,9\n"2","b",5,9',
        [{"a": (4, 9), "b": (5, 9)}],
    ),
    "dishes counted again": (DISHES, [{"sedge": (26, 50)}]),
    "new seeds each day": ("crop,D1,D2,D3,ngerm\nrye,5,9,2,4", [{"rye": (16, 20)}]),
    "either kind of look": ("crop,D1,D2,sown\nrye,5,9,20", [{"rye": (9, 20)}, {"rye": (14, 20)}]),
    "replicates": ("crop,rep1,rep2,sown\nrye,5,9,20", [{"rye": (14, 40)}]),
    "outcomes": ("lot,normal,abnormal,hard,dead\nrye,80,6,10,4", [{"rye": (80, 100)}]),
    "a row for each seed": ("Species,Germinated\nrye,1\nrye,0\nrye,1", [{"rye": (2, 3)}]),
    "a percentage beside the count": ("lot,germ %,germ,n\nrye,82,41,50", [{"rye": (41, 50)}]),
    "a blank row": ("crop,germ,n\nrye,4,9\nrye,,9", [{"rye": (4, 9)}]),
    "fresh seeds": ("Lot No,Normal,Abnormal,Fresh,Dead\n7,80,6,10,4", [{"7": (80, 100)}]),
    "drcte": (
        "species,dish,timeBef,timeAf,nSeeds\n"
        + "".join(f"a,{d},0,3,2\na,{d},3,7,9\na,{d},7,Inf,14\n" for d in "12"),
        [{"a": (22, 50)}],
    ),
    "numbered columns of something else": (
        "Variété,Temp1,Temp2,Germinated seeds,Total seeds\na,20,25,41,50",
        [{"a": (41, 50)}],
    ),
    "accessions": (
        "Species,Accession,gekeimt,Nicht gekeimt\nrye,1,4,1\nrye,2,1,4",
        [{"rye/1": (4, 5), "rye/2": (1, 5)}, {"rye": (5, 10)}],
    ),
    "no lot": ("germ,n\n4,9", [{"sheet": (4, 9)}]),
}


def commands(told):
    return [
        line.strip().removeprefix("tracker ")
        for line in told.splitlines()
        if line.startswith("  tracker ")
    ]


@pytest.mark.parametrize("text, expected", PROPOSED.values(), ids=PROPOSED)
def test_every_proposed_command_works_at_once_and_is_right(cli, text, expected):
    found = []
    for number, command in enumerate(commands(cli.refusal(f"import {saved(text)}"))):
        cli(f"--db {number}.db {command}")
        found.append(totals(Ledger(f"{number}.db")))
    assert found == expected


def test_a_guess_that_does_not_fit_is_not_proposed(cli):
    (command,) = commands(cli.refusal("import " + saved("crop,germ,n\nrye,41,1.5\noat,3,2.5")))
    assert "--germinated COLUMN" in command


@pytest.mark.parametrize(
    "text", ["crop,Day 3,Day 5,Total\na,20,10,30", "crop,normal,dead,x\na,80,6,14"]
)
def test_a_number_sown_is_not_guessed_from_a_doubtful_sum(cli, text):
    assert {"--sown NUMBER" in line for line in commands(cli.refusal(f"import {saved(text)}"))} == {
        True
    }


def test_a_number_sown_that_the_sheet_lacks_is_left_to_fill_in(cli):
    told = cli.refusal("import " + saved("cult,light,pg\n1,dark,94\n1,day,90\n1,day,88"))
    assert commands(told) == [
        f"import sheet.csv --lot cult {more}--percent pg --sown NUMBER"
        for more in ("", "--lot light ")
    ]
    assert "several values under 'light'" in told


def test_a_choice_that_names_a_column_keeps_the_remembered_layout(cli, ledger):
    head = "crop,box,germ\n"
    cli(f"import {saved(head + 'rye,a,3')} --lot crop --germinated germ --sown 9")
    told = cli.refusal("import " + saved(head + "rye,a,3\nrye,b,1\nrye,a,5\nrye,b,2"))
    cli(commands(told)[0] + " --update")
    assert totals(ledger) == {"rye": (7, 18)}


@pytest.mark.parametrize(
    "word, typed",
    [
        ("C:\\seeds\\w.csv", "C:\\seeds\\w.csv"),
        ("it's a&b", '"it\'s a&b"'),
        ('5" pot', '"5"" pot"'),
        ("a b\\", '"a b\\\\"'),
    ],
)
def test_a_command_for_windows_has_double_quotes(word, typed):
    assert shell_words([word], windows=True) == typed


@pytest.fixture
def terminal(lacking):
    if sys.platform == "win32":
        lacking("no pseudo-terminals on Windows")
    import pexpect

    def run(line, *dialogue):
        """Waits for each text in turn, and types the answer that follows it."""
        with pexpect.spawn(shlex.join(TRACKER) + " " + line, encoding="utf-8") as child:
            child.delaybeforesend = None
            for shown, typed in zip(dialogue[::2], dialogue[1::2], strict=True):
                child.expect_exact(shown)
                child.expect(r"(stop|NUMBER|count>):? $")
                child.sendline(typed)
            return child.read(), child.wait()

    return run


def test_unknown_headings_go_from_a_bare_import_to_a_preview_and_the_ledger(terminal, ledger):
    saved("crop,germ\nrye,41\nrye,44")
    dialogue = ["1. Lot is 'crop'", "9", "not one of", "1", "--sown ", "50", "85/100", "1"]
    shown, status = terminal("import sheet.csv", *dialogue)
    assert status == 0 and "--lot crop --germinated germ --sown 50" in shown
    assert totals(ledger) == {"rye": (85, 100)}


def test_stopping_at_a_question_stores_nothing(terminal, ledger):
    ledger.import_sheet(saved(DATED + "rye,2026-03-03,A,41,50"))
    saved(DATED + "rye,2026-03-10,A,38,50")
    assert terminal("import sheet.csv", "[--reused]", "")[1] == 1
    assert totals(ledger) == {"rye": (41, 50)}


def test_a_doubtful_count_is_a_question_too_also_at_the_prompt(terminal, ledger):
    ledger.log("fir", "12/40", tray="A", open=True)
    shown, _ = terminal("log fir 20/40", "2. Tray 'A' is still growing", "2")
    assert "--tray A --open" in shown
    terminal("log fir", "quit.", "26/40", "1. It is the last count", "1", "Beta(28, 16)", "quit")
    assert counts(ledger, "fir") == ["26/40"]
