"""Never a wrong count: every layout is read rightly, or refused with the cause."""

import datetime as dt

import pandas as pd
import pytest
from support import counts, refused, saved, totals

LAYOUTS = {
    "treatments": ("gen,extract,germ,n\nO75,bean,10,39\nO75,bean,23,62", "--lot gen --lot extract --germinated germ --sown n", {"O75/bean": (33, 101)}),
    "no lot column": ("germinated,dead\n8,2\n7,3", "--into rye --remaining dead", {"rye": (15, 20)}),
    "days across, partial": ("lot,D7,D14,D21,left\nrye,5,NA,3,2", "--germinated D7..D21 --partial --remaining left", {"rye": (8, 10)}),
    "days across, cumulative": ("lot,D7,D14\nrye,5,8\nrye,5,", "--germinated D7 --germinated D14 --cumulative --sown 10 --finished", {"rye": (13, 20)}),
    "dates across": ("lot,2026-03-03,2026-03-06\nrye,5,8", "--germinated 2026-03-03..2026-03-06 --cumulative --sown 10", {"rye": (8, 10)}),
    "days down, unsorted": ("lot,dish,day,germinated\nrye,1,14,8\nrye,2.0,7,1\nrye,1,7,5\nrye,2,10,\nrye,2,14,2", "--tray dish --day day --cumulative --sown 10", {"rye": (10, 20)}),
    "a final day": ("lot,tray,day,germinated\nrye,A,7,5\nrye,A,14,3\nrye,B,7,5", "--day day --partial --sown 10 --final-day 14", {"rye": (8, 10)}),
    "a label a year on": ("lot,tray,date,germinated,sown\nrye,A,2024-03-01,5,10\nrye,A,2024-03-08,9,10\nrye,A,2026-03-01,4,10", "--cumulative", {"rye": (13, 20)}),
    "a label that cannot be a recount": ("lot,tray,date,germinated,sown\nrye,A,2026-01-01,9,10\nrye,A,2026-06-01,7,10", "", {"rye": (16, 20)}),
    "separate": ("lot,tray,germinated,sown\nrye,A,2,10\nrye,A,3,10", "--separate", {"rye": (5, 20)}),
    "seeds": ("lot,germinated,n\nrye,1,41\nrye,0,9\nNone,yes,2", "--sown 1 --weight n", {"rye": (41, 50), "None": (2, 2)}),
    "percent": ("lot;pg\nrye;66,7\nrye;90%", "--percent pg --sown 30", {"rye": (47, 60)}),
    "fraction": ("lot,p\nrye,0.94\nrye,1", "--fraction p --sown 50", {"rye": (97, 100)}),
    "blank rows skipped": ("lot,germinated,sown\nrye,,10\nrye,4,\nrye,0,10", "--skip-blank", {"rye": (0, 10)}),
    "thousands": ('lot,germinated,sown\nrye,"1,260",1 500\nrye,12.0,"1,000,000"', "--decimal .", {"rye": (1272, 1_001_500)}),
    "subtotals": ("lot,germinated,sown\nrye,4,10\nrye,5,10\nrye total,9,20\noat,1,10\nSubtotal,1,10\nGrand Total,10,30\nMean,3.3,10", "", {"rye": (9, 20), "oat": (1, 10)}),
    "a nameless total": ("lot,germinated,sown\nrye,4,10\noat,5,10\n,9,20", "", {"rye": (4, 10), "oat": (5, 10)}),
    "a total on top": ("rep,germinated,sown\nTotal,9,20\n1,4,10\n2,5,10", "--into rye", {"rye": (9, 20)}),
    "a lot that sounds like a total": ("lot,germinated,sown\nrye,4,10\nTotal Eclipse,5,10", "", {"rye": (4, 10), "Total Eclipse": (5, 10)}),
    "totals in an ignored column": ("lot,rep,germinated,sown\nrye,1,41,50\nrye,2,45,50\nrye,Total,86,100\noat,1,3,5\noat Total,,3,5", "", {"rye": (86, 100), "oat": (3, 5)}),
    "words that only sound like totals": ("lot,germinated,comment\nCos,10,\nIceberg,20,\nAll Year Round,30,all mouldy\nCos,1,average", "--sown 50", {"Cos": (11, 100), "Iceberg": (20, 50), "All Year Round": (30, 50)}),
    "replicates across": ("lot,rep1,rep2,rep3\nrye,20,21,22", "--germinated rep1..rep3 --sown 25 --separate", {"rye": (63, 75)}),
    "days and weeks across": ("lot,3 days,1 week,2 weeks\nrye,1,5,9", "--germinated '3 days..2 weeks' --sown 10 --cumulative", {"rye": (9, 10)}),
    "R's blank tray": ("lot,tray,germinated,sown\nrye,NA,1,10\nrye,NA,2,10", "", {"rye": (3, 20)}),
    "a retest that starts over": ("lot,tray,date,germinated\nrye,A,2026-01-03,10\nrye,A,2026-01-10,30\nrye,A,2026-09-03,8\nrye,A,2026-09-10,28", "--cumulative --sown 40", {"rye": (58, 80)}),
    "retests beside other columns": ("lot,date,germinated,sown,box,sow date,days to sprout\nrye,2026-01-10,40,50,7,2026-01-01,4\nrye,2026-02-10,42,50,7,2026-02-01,6", "", {"rye": (82, 100)}),
    "an average vigour": ("lot,germinated,sown,vigour\nA,40,50,good\nB,20,50,poor\nSuma,30,50,average", "", {"A": (40, 50), "B": (20, 50), "Suma": (30, 50)}),
    "dead lots": ("lot,germinated,sown\nA,0,50\nB,0,50\nC,0,100", "", {"A": (0, 50), "B": (0, 50), "C": (0, 100)}),
    "a run of remaining": ("lot,normal,abnormal,hard,dead\nrye,80,6,10,4\nrye,84,,13,3", "--germinated normal --remaining abnormal..dead", {"rye": (164, 200)}),
    "dishes not sown": ("lot,germinated,sown\nrye,0,0\nrye,n.d.,-\nrye,0/0,\nrye,0,10", "--skip-blank", {"rye": (0, 10)}),
    "rows skipped": ("lot,germinated,sown\nrye,11,10\nrye,4,10\nsee,the,notes", "--skip-rows 2,4", {"rye": (4, 10)}),
    "a date that is something else": ("lot,date,tray,germinated,sown\nrye,D60,big,4,10\nrye,D60,big,5,10", "--ignore date --ignore tray --separate", {"rye": (9, 20)}),
    "trials that pass": ("lot,result\nci,Pass\nci,FAIL\nci,pass", "--successes result --trials 1", {"ci": (2, 3)}),
    "the date each seed came up": ("lot,up\nrye,3/4/2026\nrye,\nrye,NA\nrye,2026-03-06", "--germinated up --sown 1", {"rye": (2, 4)}),
    "parts of a day": ("lot,tray,day,germinated\nrye,1,1.5,7\nrye,1,.5,2\nrye,1,1.25,4", "--cumulative --sown 20", {"rye": (7, 20)}),
    "never came up": ("lot,tray,t,n\nrye,1,3,2\nrye,1,Inf,8\nrye,2,3,10\nrye,3,Inf,9", "--day t --germinated n --partial", {"rye": (12, 29)}),
    "never came up, of a number sown": ("lot,tray,t,n\nrye,1,3,2\nrye,1,Inf,8", "--day t --germinated n --partial --sown 10", {"rye": (2, 10)}),
    "looks in the order of the rows": ("lot,dish,germinated\nrye,a,2\nrye,b,1\nrye,a,3", "--tray dish --partial --sown 10", {"rye": (6, 20)}),
    "holly": ("lot,tray,date,germinated\nholly,A,2025-01-10,1\nholly,A,2026-02-01,5", "--partial --sown 10 --gap 400", {"holly": (6, 10)}),
    "a label reused in autumn": ("lot,tray,date,germinated\nrye,A,2026-03-10,1\nrye,A,2026-10-01,5", "--partial --sown 10 --gap 60", {"rye": (6, 20)}),
    "a header on each page": ("lot,germinated,sown\nrye,1,2\nlot,germinated,sown\nrye,1,3", "", {"rye": (2, 5)}),
    "a note of several lines": ('lot,germinated,sown,note\n7,1,2,"wet, cold\n3, maybe 4, mouldy"', "", {"7": (1, 2)}),
    "replicates on one date": ("lot,date,bench,germinated,sown\n" + "".join(f"rye,2026-03-03,{b},{y},50\n" for b in "ns" for y in (40, 45)), "", {"rye": (170, 200)}),
    "flaky tests by date": ("lot,test,date,successes\n" + "".join(f"ci,{t},2026-03-0{d},pass\n" for t in "ab" for d in "123"), "--trials 1", {"ci": (6, 6)}),
    "temperatures on one date": ("lot,date,temp,germinated\n" + "".join(f"{lot},2026-03-03,{t},{t}\n" for lot in "ab" for t in (10, 15, 20)), "--sown 25", {"a": (45, 75), "b": (45, 75)}),
    "names stay text": ("lot,germinated,sown\n007,1,2\n1.10,1,2\nNA,1,3", "", {"007": (1, 2), "1.10": (1, 2), "NA": (1, 3)}),
}  # fmt: skip
PLAIN = "lot,germinated,sown\n"
REFUSALS = {
    "partial or cumulative": ("lot,D7,D14\nrye,5,8", "--germinated D7..D14 --sown 20", "--partial"),
    "recounts in an ignored column": ("lot,dish,day,germinated\nrye,a,7,5\nrye,a,14,8", "--sown 10", "--tray"),
    "recounts under unknown headings": ("lot,x,y,germinated\n" + "".join(f"rye,{x},{y},{y}\n" for x in "ab" for y in range(1, 6)), "--sown 10", "--tray"),
    "recounts of a named tray": ("lot,tray,date,germinated,sown\nrye,A,2026-03-03,12,40\nrye,A,2026-03-06,26,40", "", "--cumulative"),
    "a blank last count": ("lot,D7,D14\nrye,5,", "--germinated D7..D14 --sown 10 --cumulative", "--finished"),
    "a falling count": ("lot,D7,D14\nrye,5,3", "--germinated D7..D14 --sown 10 --cumulative", "cannot fall"),
    "too many in all": ("lot,D7,D14\nrye,5,8", "--germinated D7..D14 --sown 10 --partial", "--cumulative"),
    "one tray twice a day": ("lot,tray,day,germinated\nrye,A,7,5\nrye,A,7,6", "--sown 10 --cumulative", "date or day"),
    "blank is not zero": (PLAIN + "rye,NA,10", "", "--skip-blank"),
    "a percentage": (PLAIN + "rye,82%,100", "", "--percent"),
    "a percentage's heading": ("lot,germ %,sown\nrye,82,100", "--germinated 'germ %'", "--percent"),
    "a percentage of no count": ("lot,pg\nrye,85", "--percent pg --sown 50", "no one whole count"),
    "fractions as percentages": ("lot,pg\nrye,1\nrye,0.9", "--percent pg --sown 100", "--fraction"),
    "1.260": (PLAIN + "rye,1.260,2000", "", "--decimal"),
    "1.000": (PLAIN + "rye,1,1.000", "", "--decimal"),
    "an unquoted comma": (PLAIN + "rye,1,260,2000", "", "more cells"),
    "an open quote": ('lot,germinated,sown,note\nrye,1,2,"wet\nrye,1,2,x\n', "", "quote"),
    "a stale total": (PLAIN + "rye,4,10\nrye,5,10\nTotal,8,20", "--separate", "does not add up"),
    "a total by another name": (PLAIN + "rye,4,10\nrye,5,10\nYhteensä,9,20", "", "sum of the rows"),
    "unlabelled subtotals": (PLAIN + "rye,4,10\nrye,5,10\nrye,9,20\noat,1,10\noat,2,10\noat,3,20", "", "sum of the rows"),
    "a mean in an ignored column": ("lot,rep,germinated,sown\nrye,1,4,10\nrye,2,6,10\nrye,Mean,5,10", "", "sum of the rows"),
    "a header sorted among the rows": ("barley,4,10\n" + PLAIN + "rye,5,10", "", "above the header"),
    "a second header that differs": (PLAIN + "rye,5,10\nlot,germinated,sown,note\noat,1,2,x", "", "row 3"),
    "recounts with a slip": ("lot,day,dish,germinated,sown\nA,3,d1,12,40\nA,6,d1,26,40\nA,9,d1,25,39", "", "--tray"),
    "recounts of a named tray with a slip": ("lot,date,tray,germinated,sown\nA,2026-03-03,T,12,40\nA,2026-03-06,T,26,40\nA,2026-03-09,T,25,39", "", "--cumulative"),
    "looks that span years": ("lot,date,tray,germinated\nA,2024-01-03,T,30\nA,2024-11-10,T,31\nA,2025-09-10,T,33", "--cumulative --sown 40", "--gap 60"),
    "a total among other words": ("lot,germinated\nA,10\nB,12\nSeason total,22", "--sown 50", "sum of the rows"),
    "a subtotal with no replicate": ("lot,rep,germinated,sown\nA,1,20,25\nA,2,22,25\nA,,42,50\nB,1,20,25", "", "sum of the rows"),
    "only a total": (PLAIN + "Total,,", "", "no rows"),
    "seeds looked at daily": ("lot,seed,day,germinated\nrye,1,1,0\nrye,2,1,1\nrye,1,2,1\nrye,2,2,1", "--sown 1", "--tray"),
    "a very long row": (PLAIN + "rye,1,2" + "," * 4000 + "x", "", "more cells"),
    "a merged lot cell": (PLAIN + "rye,4,10\n,5,10", "", "no lot"),
    "day or month": ("lot,date,germinated,sown\nrye,03/04/2026,1,2", "", "--date-format %d/%m/%Y"),
    "both orders": ("lot,date,germinated,sown\nrye,13/04/2026,1,2\nrye,04/13/2026,1,3", "", "--date-format"),
    "letter case": (PLAIN + "Aa,1,2\naa,1,3", "", "--keep-case"),
    "a full stop": (PLAIN + "rye,1,2\nrye.,1,3", "", "--keep-case"),
    "wide letters": (PLAIN + "rye,1,2\nｒｙｅ,1,3", "", "--keep-case"),
    "two like headings": ("lot,germinated,germinated,sown\nrye,1,2,3", "", "Rename"),
    "ditto marks": ('lot,germinated,sown,note\nash,1,5,damp\nash,2,5,"\nash,3,5,"\nash,4,5,dry', "", "ditto"),
    "ditto marks as lots": ('lot,germinated,sown\nash,1,5\n",2,5\n",3,5', "", "ditto"),
    "one ditto mark as a lot": ("lot,germinated,sown\nash,1,5\n〃,2,5", "", "ditto"),
    "two inch marks": ('lot,note,germinated,sown\nash,"tall,1,5\nash,ok,2,5\nash,3" tall,3,5', "", "quote"),
    "an error as a lot": (PLAIN + "#REF!,4,5", "", "spreadsheet's error"),
    "a lot that lost its digits": (PLAIN + "1.23457E+15,4,5", "", "lost digits"),
    "a second table": ("what,rep,h24\ngerminated,1,17\n,,\nwhat,rep,h24\nsown,1,20", "--into ash --germinated h24 --sown 20", "--skip-rows 4-5"),
    "a tray typed twice": ("lot,date,tray,germinated,sown\n" + "rye,2026-04-02,A,30,50\n" * 2, "", "--skip-rows 3"),
    "one label under two treatments": ("lot,light,tray,germinated,sown\nrye,dark,1,30,50\nrye,day,1,25,50", "", "--tray tray --tray light"),
    "running totals with no label": ("lot,date,germinated,sown\n" + "".join(f"fir,2026-01-0{d},{d},9\n" for d in "258"), "", "--cumulative"),
    "several trays a date, with no label": ("lot,date,germinated,sown\n" + "".join(f"fir,2026-01-0{d},{d + t},20\n" for d in (2, 5, 8) for t in (7, 0)), "", "--separate"),
    "a schedule under any heading": ("lot,x,germinated\n" + "".join(f"{lot},{x},{x}\n" for lot in "ab" for x in (4, 7, 14)), "--sown 20", "--day x --cumulative"),
    "a tray that may be unfinished": ("lot,tray,t,n\nrye,1,3,2\nrye,1,Inf,8\nrye,2,3,4", "--day t --germinated n --partial", "no number sown"),
    "too many outcomes": ("lot,germinated,sown,hard\nrye,95,100,8", "--rest hard", "leaves 5"),
    "a look before the sowing": ("lot,date,germinated,sown\nrye,2026-03-01,1,2", "--sown-on 2026-03-02", "before the sowing"),
    "a row that is not there": (PLAIN + "rye,1,2", "--skip-rows 9", "cannot be skipped"),
    "a date column of something else": ("lot,date,germinated,sown\nrye,D60,1,2", "", "--ignore date"),
    "dishes named by two columns": ("lot,trt,rep,census,germinated\n" + "".join(f"a,{t},{r},{c},{7 * c + r}\n" for t in "xy" for r in (1, 2) for c in (1, 2, 3)), "--sown 25", "--tray trt --tray rep --cumulative"),
    "the newest look first": ("lot,Counted,germinated\na,2026-03-23,20\na,2026-03-13,15\na,2026-03-03,9", "--sown 25", "--date Counted --cumulative"),
    "a header of two rows": ("lot,sown,germinated,,\n,,7,14,21\na,50,10,20,30", "--skip-blank", "header seems to go on"),
    "no rows": (PLAIN, "", "no rows"),
    "nothing": ("", "", "empty"),
}  # fmt: skip


@pytest.mark.parametrize("text, options, expected", LAYOUTS.values(), ids=LAYOUTS)
def test_a_layout_is_read_and_read_again(cli, ledger, text, options, expected):
    for typed in (options, "", options):  # the second time, the sheet remembers
        cli(f"import {saved(text)} {typed}")
        assert totals(ledger) == expected


@pytest.mark.parametrize("text, options, saying", REFUSALS.values(), ids=REFUSALS)
def test_a_doubtful_sheet_is_refused_with_the_cause(cli, ledger, text, options, saying):
    assert saying in cli.refusal(f"import {saved(text)} {options}")
    assert ledger.names() == []


def test_bad_rows_are_reported_together_as_a_spreadsheet_numbers_them(cli):
    text = 'Spring\n\nlot,germinated,sown,note\na,1,2,"two\nlines"\na,9,8,\n\na,,8,\na,x,8,\n'
    told = cli.refusal(f"import {saved(text)}")
    assert [line.split(":")[0].strip() for line in told.splitlines()[1:4]] == [
        "row 5",
        "row 7",
        "row 8",
    ]


def test_looks_are_kept_with_their_dates(ledger):
    text = "lot,tray,date,germinated,sown\nrye,A,2026-03-06,14,40\nrye,A,2026-03-03,12,40"
    ledger.import_sheet(saved(text), partial=True)
    assert [(e["type"], e["successes"], e["date"], e["row"]) for e in ledger.events()][1:] == [
        ("tray_counted", 12, dt.date(2026, 3, 3), 3),
        ("batch_counted", 26, dt.date(2026, 3, 6), 2),
    ]


def test_a_dry_run_tells_all_and_stores_nothing(cli, meridian):
    text = "lot,germinated,sown,bench\nlot-meridain,1,2,north\nrye,1,2\nrey,1,2"
    told = cli.prose(f"import {saved(text)} --dry-run")
    assert "ignored: bench" in told and "close to 'lot-meridian'" in told and "3 added" in told
    assert "'rey' is close to 'rye'" in told
    assert meridian.names() == ["lot-meridian"]


def test_rows_and_frames_go_in_without_a_file(ledger):
    frame = pd.DataFrame(
        {
            "lot": [7, 7],
            "germinated": [41.0, None],
            "sown": 50,
            "date": pd.to_datetime(["2026-03-03", None]),
        }
    )
    ledger.import_sheet(frame, skip_blank=True, prior="flat")
    ledger.import_sheet([{"lot": "7", "successes": 1, "trials": 3}], source="dicts")
    assert counts(ledger, "7") == ["41/50", "1/3"]
    assert ledger.lot("7").history().steps[1]["date"] == dt.date(2026, 3, 3)


@pytest.mark.parametrize(
    "headings, days",
    [
        ("D1,D2", [1, 2]),
        ("g7,g14", [7, 14]),
        ("week1,week2", [7, 14]),
        ("12h,36h", [0.5, 1.5]),
        ("count1,count2", [None, None]),
    ],
)
def test_a_heading_gives_days_only_in_its_own_unit(ledger, headings, days):
    run = headings.replace(",", "..")
    ledger.import_sheet(saved(f"lot,{headings}\nrye,5,8"), germinated=run, cumulative=True, sown=9)
    assert [event["day"] for event in ledger.events()][1:] == days


@pytest.mark.parametrize(
    "options, saying",
    [
        ({"germinated": "a", "successes": "b"}, "another name for"),
        ({"germinated": "a", "partial": 1, "cumulative": 1}, "do not go together"),
        ({"germinated": "a", "decimal": ";"}, "The decimal mark is"),
        ({"germinated": "a", "weight": "b", "sown": 9}, "is for rows of single seeds"),
        ({"germinated": "a", "gap": 60}, "goes with"),
        ({"germinated": "a..b", "separate": True, "rest": "hard"}, "a row for each replicate"),
        ({"germinated": "a..b", "cumulative": True}, "across .* or down"),
    ],
)
def test_options_that_cannot_all_hold_are_refused(ledger, options, saying):
    with refused(saying):
        ledger.import_sheet(saved("lot,day,a,b,hard,sown\nrye,7,1,2,3,9"), **options)
