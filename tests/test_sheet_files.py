"""A file as people really save it gives the same result as a clean one."""

import datetime as dt
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import polars as pl
import pytest
import xlsxwriter
import xlwt
from support import refused, saved, totals

from tracker import InputError, Ledger

CLEAN = "lot,date,germinated,sown\nJalapeño,2026-03-04,41,50\n007,2026-03-25,9,10\n"
ROWS = [
    ("lot", "date", "germinated", "sown"),
    ("Jalapeño", dt.date(2026, 3, 4), 41, 50),
    ("007", dt.date(2026, 3, 25), 9, 10),
]


def read_back(ledger):
    return [tuple(row[key] for key in ROWS[0]) for row in ledger.export()]


def dated(first, second):
    return CLEAN.replace("2026-03-04", first).replace("2026-03-25", second)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings(ledger, encoding):
    summary = ledger.import_sheet(saved(CLEAN, encoding=encoding))
    assert read_back(ledger) == ROWS[1:]
    assert "Windows" not in str(Ledger("ascii.db").import_sheet(saved(CLEAN.replace("ñ", "n"))))
    assert ("read as" in " ".join(str(summary).split()).partition("The text was")[2]) == (
        encoding != "utf-8-sig"
    )


def test_an_encoding_can_be_named(ledger):
    ledger.import_sheet(
        saved("lot,germinated,sown\nŁubin,1,2", encoding="cp1250"), encoding="cp1250"
    )
    assert ledger.names() == ["Łubin"]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";").replace("\n", "\r\n"),
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        CLEAN.replace(",", " | "),
        CLEAN.replace(",", "   "),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Lot,trials of spring\n\n"
        + CLEAN.replace("lot,date", " LOT , Date").replace("\n", ",,\n\n"),
        "\n".join(f",{line}" for line in CLEAN.splitlines()),
        CLEAN.replace("\n007", "\nlot,date,germinated,sown\n007"),
        CLEAN.replace("41,50", '"41,0", 50.00'),
        CLEAN.replace("41,50", "４１,5.000E+01"),
        dated("4/3/2026", "25/3/2026"),
        dated("03/04/26", "03/25/26"),
        dated("04.03.2026 09:30", "25.03.2026 17:00"),
        dated("4-Mar-26", '"Wednesday, March 25th, 2026"'),
        dated("2026-03-04T09:00:00Z", "2026/3/25"),
        dated("46085", "20260325"),
    ],
)
def test_text_files(ledger, text):
    ledger.import_sheet(saved(text))
    assert read_back(ledger) == ROWS[1:]


def test_a_date_format_settles_it_and_a_year_is_a_date(ledger):
    ledger.import_sheet(saved(dated("03/04/2026", "03/25/2026")), date_format="%m/%d/%Y")
    assert read_back(ledger) == ROWS[1:]
    ledger.import_sheet(saved(dated("2010", ""), "years.csv"), new=True)
    assert [row["date"] for row in ledger.export()][1::2] == [dt.date(2010, 1, 1), None]


@pytest.mark.parametrize("name", ["sheet.xlsx", "sheet.ods"])
def test_workbooks(ledger, name):
    with pd.ExcelWriter(name) as book:
        pd.DataFrame({"About": ["Spring trials"]}).to_excel(book, sheet_name="Notes", index=False)
        pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_excel(
            book, sheet_name="Counts", index=False, startrow=2, startcol=1
        )
    ledger.import_sheet(name)
    assert read_back(ledger) == ROWS[1:]
    assert [event["row"] for event in ledger.events()][-2:] == [4, 5]
    assert ledger.import_sheet(saved(CLEAN)).unchanged == 2


def test_an_old_workbook(ledger):
    book = xlwt.Workbook()
    tab = book.add_sheet("Counts")
    for row, cells in enumerate(ROWS):
        for column, cell in enumerate(cells):
            tab.write(
                row,
                column,
                cell,
                xlwt.easyxf(num_format_str="D-MMM-YY" if column == 1 else "General"),
            )
    book.save("sheet.xls")
    ledger.import_sheet("sheet.xls")
    assert read_back(ledger) == ROWS[1:]


def test_a_merged_cell_names_all_its_rows_but_counts_once(ledger):
    book = openpyxl.Workbook()
    for row in (
        [],
        [None, *ROWS[0]],
        [None, *ROWS[1]],
        [None, None, None, 9, None],
        [None, None, None, None, 7],
    ):
        book.active.append(row)
    for cells in ("B3:B5", "C3:C5", "E3:E4", "D4:D5"):
        book.active.merge_cells(cells)
    book.save("book.xlsx")
    assert ledger.import_sheet("book.xlsx", skip_blank=True).blank_rows.tolist() == [5]
    assert read_back(ledger) == [ROWS[1], (*ROWS[1][:2], 9, 50)]


def test_tabs_are_sheets_of_their_own_and_a_formula_is_not_zero(ledger):
    book = openpyxl.Workbook()
    for name, count in (("2025", 1), ("2026", 2), ("draft", "=1+1"), ("broken", "#REF!")):
        tab = book.create_sheet(name)
        tab.append(["lot", "germinated", "sown"])
        tab.append(["rye", count, 10])
    book.save("book.xlsx")
    for tab, saying in (
        (None, "sheet='2025'"),
        ("2024", "no tab"),
        ("draft", "never calculated"),
        ("broken", "#REF!"),
    ):
        with pytest.raises(InputError, match=saying):
            ledger.import_sheet("book.xlsx", sheet=tab)
    ledger.import_sheet("book.xlsx", sheet="2025")
    for tab in ("2026", "2025", "2026"):
        ledger.import_sheet("book.xlsx", sheet=tab)
    assert totals(ledger) == {"rye": (3, 20)}


@pytest.mark.parametrize(
    "content", ["PK\x03\x04broken", "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1"], ids=["zip", "png"]
)
def test_a_file_that_is_no_sheet_is_refused(cli, content):
    assert "Save it" in cli.refusal(f"import {saved(content, encoding='latin-1')}")


def test_an_export_reads_back_through_a_pipe(cli, ledger):
    for name, note in (("=Total", '=1+1, "wet"'), ("Total", "'@x\nsecond line"), ("種子", "-")):
        ledger.new(name)
        ledger.log(name, "3/9", "4/9", tray="+A", again=True, note=note)
    exported = cli("export")
    assert exported.startswith("\ufeff") and ",=" not in exported and ',"=' not in exported
    cli("--db copy.db import -", exported)
    original, copy = (
        [row | {"tracker_id": None} for row in each.export()]
        for each in (ledger, Ledger("copy.db"))
    )
    assert copy == original


@pytest.mark.parametrize("rows", [1, 30])
@pytest.mark.parametrize(
    "name, encoding",
    [
        ("Piña", "cp1252"),
        ("Açaí", "cp1252"),
        ("Ječmen", "cp1250"),
        ("Пшеница", "cp1251"),
        ("Σιτάρι", "cp1253"),
        ("コシヒカリ①", "cp932"),
        ("水稻品种", "gbk"),
        ("추청벼", "cp949"),
    ],
)
def test_a_windows_code_page_needs_no_option(ledger, name, encoding, rows):
    ledger.import_sheet(
        saved("lot,germinated,sown\n" + f"{name},41,50\n" * rows, encoding=encoding)
    )
    assert ledger.names() == [name]


def xlsx(*rows, change=lambda book: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book)
    book.save("book.xlsx")
    return "book.xlsx"


def xls(*rows, lot_format="General", from_1904=False):
    book = xlwt.Workbook()
    book.dates_1904, tab = from_1904, book.add_sheet("Counts")
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            cell = xlwt.Formula(cell[1:]) if str(cell).startswith("=") else cell
            tab.write(
                row, column, cell, xlwt.easyxf(num_format_str="General" if column else lot_format)
            )
    book.save("book.xls")
    return "book.xls"


def ods(*rows):
    """Each cell is text, a number, or the attributes of a cell and the text that it shows."""
    from odf import opendocument, table, text

    book, tab = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Counts")
    for cells in rows:
        tab.addElement(row := table.TableRow())
        for cell in cells:
            plain = (
                {"valuetype": "float", "value": cell}
                if isinstance(cell, int)
                else {"valuetype": "string"}
            )
            attributes, shown = cell if isinstance(cell, tuple) else (plain, cell)
            row.addElement(
                made := table.CoveredTableCell() if cell is None else table.TableCell(**attributes)
            )
            if shown is not None:
                made.addElement(text.P(text=str(shown)))
    book.spreadsheet.addElement(tab)
    book.save("book.ods")
    return "book.ods"


def by_xlsxwriter(*rows):
    with xlsxwriter.Workbook("book.xlsx") as book:
        tab = book.add_worksheet()
        for number, row in enumerate(rows):
            tab.write_row(number, 1, row)
    return "book.xlsx"


PARTS = ["lot", "sown", "D7", "D14"], ["ash", 50, 15]


@pytest.mark.parametrize(
    "make, formula",
    [
        (xlsx, "=10+10"),
        (by_xlsxwriter, "=10+10"),
        (xls, "=10+10"),
        (ods, ({"formula": "of:=10+10", "valuetype": "float", "value": 0}, "0")),
        (ods, ({"formula": "of:=10+10"}, None)),
    ],
)
def test_a_formula_that_was_never_calculated_is_neither_blank_nor_zero(ledger, make, formula):
    with refused("row 2: under 'D14', a formula was never calculated"):
        ledger.import_sheet(
            make(PARTS[0], [*PARTS[1], formula]), germinated="D7..D14", partial=True, finished=True
        )


def test_a_formula_that_has_its_value_is_read(ledger):
    with xlsxwriter.Workbook("book.xlsx") as book:
        tab = book.add_worksheet()
        for number, row in enumerate(PARTS):
            tab.write_row(number, 0, row)
        tab.write_formula(1, 3, "=10+10", None, 20)
    ledger.import_sheet("book.xlsx", germinated="D7..D14", partial=True)
    assert totals(ledger) == {"ash": (35, 50)}


HEADER = ["lot", "germinated", "sown"]


@pytest.mark.parametrize(
    "make",
    [
        lambda: xlsx(
            HEADER,
            [7, 4, 5],
            change=lambda book: setattr(book.active["A2"], "number_format", "000"),
        ),
        lambda: xls(HEADER, [7, 4, 5], lot_format="000"),
        lambda: ods(HEADER, [({"valuetype": "float", "value": 7}, "007"), 4, 5]),
    ],
)
def test_a_lot_shown_as_007_is_007(ledger, make):
    ledger.import_sheet(make())
    assert totals(ledger) == {"007": (4, 5)}


def test_a_merged_cell_in_ods_dates_all_its_rows(ledger):
    merged = ({"valuetype": "string", "numberrowsspanned": 2}, "2026-03-04")
    ledger.import_sheet(ods(ROWS[0], ["rye", merged, 4, 5], ["rye", None, 3, 5]))
    assert [row["date"] for row in ledger.export()] == [dt.date(2026, 3, 4)] * 2


def from_1904(book):
    book.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904


def test_a_workbook_that_counts_from_1904(ledger):
    serial = [ROWS[0], ["rye", 44623, 4, 5]]
    for book in (xlsx(*serial, change=from_1904), xls(*serial, from_1904=True)):
        with refused("1904"):
            ledger.import_sheet(book)
    ledger.import_sheet(xlsx(*ROWS, change=from_1904))
    assert read_back(ledger) == ROWS[1:]


def test_a_lot_number_too_long_for_a_workbook_is_refused(ledger):
    with refused("lost digits"):
        ledger.import_sheet(xlsx(HEADER, [1234567890123456, 4, 5]))


def test_a_hidden_tab_is_read_only_by_name(ledger):
    def hide_an_old_one(book):
        tab = book.create_sheet("old", 0)
        tab.append(HEADER)
        tab.append(["ash", 5, 50])
        tab.sheet_state, book.active = "hidden", 1

    with refused("Other tabs were not read: 'old'(.|\n)*sheet='Sheet'"):
        ledger.import_sheet(xlsx(["lot", "up", "n"], ["ash", 41, 50], change=hide_an_old_one))
    ledger.import_sheet("book.xlsx", sheet="old")
    assert totals(ledger) == {"ash": (5, 50)}


@pytest.mark.parametrize("part", ["xl/workbook.xml", "xl/worksheets/sheet1.xml", "xl/styles.xml"])
def test_a_workbook_that_is_cut_short_inside_is_refused(ledger, part):
    with (
        zipfile.ZipFile(xlsx(HEADER, *[["ash", 4, 5]] * 50)) as sound,
        zipfile.ZipFile("cut.xlsx", "w") as cut,
    ):
        for name in sound.namelist():
            whole = sound.read(name)
            cut.writestr(
                name, whole[: whole.index(b"><", len(whole) // 2) + 1] if name == part else whole
            )
    with refused("cannot be read"):
        ledger.import_sheet("cut.xlsx")
    assert not Path(ledger.location).exists()


def test_a_polars_frame(ledger):
    ledger.import_sheet(pl.DataFrame(ROWS[1:], schema=ROWS[0], orient="row"))
    assert read_back(ledger) == ROWS[1:]


def test_outcomes_and_the_date_of_sowing_survive_an_export(cli, ledger):
    text = "lot,date,normal,abnormal,hard,vacias\nvetch,2026-03-09,80,6,10,4\n"
    options = "--germinated normal --remaining abnormal..vacias --rest hard --rest empty=vacias"
    cli(f"import {saved(text)} {options} --sown-on 2026-03-01 --credit hard --exclude empty")
    assert totals(ledger) == {"vetch": (90, 96)}
    cli("--db copy.db import -", cli("export"))
    (row,) = Ledger("copy.db").export()
    assert [row[key] for key in ("germinated", "sown", "hard", "empty")] == [80, 100, 10, 4]
    assert row["sown_on"] == dt.date(2026, 3, 1)


@pytest.mark.parametrize(
    "code, value, shown",
    [
        ('"L-"000', 7, "L-007"),
        ("0000;@", 7, "0007"),
        ("00-000", 112007, "112-007"),
        ("0.00", 1.1, "1.10"),
        ("0", 7, "7"),
    ],
)
def test_a_name_is_as_its_number_format_shows_it(ledger, code, value, shown):
    ledger.import_sheet(
        xlsx(
            HEADER,
            [value, 4, 5],
            change=lambda book: setattr(book.active["A2"], "number_format", code),
        )
    )
    assert ledger.names() == [shown]


def test_a_cell_that_shows_a_percentage_is_no_count(ledger):
    book = xlsx(
        ["lot", "up"],
        ["ash", 1],
        change=lambda book: setattr(book.active["B2"], "number_format", "0%"),
    )
    with refused("'100%' is a percentage"):
        ledger.import_sheet(book, germinated="up", sown=50)
    for role in ("percent", "fraction"):
        ledger.import_sheet(book, sown=50, **{role: "up"})
        assert totals(ledger) == {"ash": (50, 50)}


def test_a_tab_that_a_workbook_gains_is_mentioned_and_is_a_sheet_of_its_own(ledger):
    def add_a_week(book):
        tab = book.create_sheet("W2")
        tab.append(HEADER)
        tab.append(["ash", 30, 50])

    ledger.import_sheet(xlsx(HEADER, ["ash", 41, 50]))
    book = xlsx(HEADER, ["ash", 41, 50], change=add_a_week)
    assert "and not: W2" in str(ledger.import_sheet(book, sheet="Sheet"))
    ledger.import_sheet(book, sheet="W2")
    assert totals(ledger) == {"ash": (71, 100)}


def test_a_cell_in_memory_may_hold_a_list(ledger):
    rows = [{"lot": "rye", "germinated": n, "sown": 9, "photos": ["a.jpg"]} for n in (7, 2)]
    ledger.import_sheet(rows)
    assert totals(ledger) == {"rye": (9, 18)}
