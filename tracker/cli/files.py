"""The commands that move whole sheets and ledgers."""

import sys
from typing import Any

import click

from tracker.cli import options
from tracker.cli.options import command, db_option, flag, ledger, lot_argument, option
from tracker.cli.output import emit, print_result, progress_line


@command(
    "import week.csv --dry-run",
    "import trial.xlsx --lot variety --germinated D7..D21 --partial --sown 50",
    name="import",
)
@click.argument("file", type=click.Path(allow_dash=True, readable=False))
@flag("--dry-run", "Show what would be stored, and store nothing.")
@option("--lot", "COL", "The lot's column. Several make names such as O75/bean.", multiple=True)
@option("--into", "LOT", "The one lot, where there is no such column.")
@option(
    "--germinated",
    "COLS",
    "The count's column, or a run such as D7..D42. Repeatable.",
    multiple=True,
)
@option("--percent", "COLS", "In place of --germinated: 94 means 94%.", multiple=True)
@option("--fraction", "COLS", "In place of --germinated: 0.94 means 94%.", multiple=True)
@option("--sown", "COL_OR_NUMBER", "The number sown. 1 means a row for each seed.")
@option("--remaining", "COL", "In place of --sown: the seeds that did not germinate.")
@option("--weight", "COL", "With a row for each seed: how many seeds the row stands for.")
@option("--tray", "COL", "The column that tells trays apart. Repeatable.", multiple=True)
@option("--date", "COL", "The date counted.")
@option("--day", "COL", "The day's number.")
@option("--note", "COL", "A note to keep with the count.")
@flag("--cumulative", "A tray's counts are running totals.")
@flag("--partial", "A tray's counts are only the newly germinated.")
@flag("--separate", "Every count is new seeds, though it may look like a recount or a sum.")
@flag("--finished", "Trays whose last count is blank are done.")
@flag("--open", "Trays whose last column is blank are still growing.")
@option("--final-day", "N", "Leave open the trays not yet counted on day N or later.", type=int)
@flag("--skip-blank", "Pass over rows with no count or no number sown.")
@option("--date-format", "FORMAT", "As in %d/%m/%Y.")
@option("--decimal", "MARK", "The decimal mark, . or , (settles 1,260).")
@option("--encoding", "NAME", "As in cp1250.")
@option("--sheet", "NAME", "The workbook's tab.")
@option("--source", "NAME", "Which sheet this is, if not the one its file's name says.")
@flag("--update", "Record edited and removed rows as corrections.")
@flag("--skip-known", "Pass over rows that the ledger has from elsewhere.")
@options.terms_options
@options.rival_option
@options.keep_case_flag
@options.format_option
@db_option
def import_(file: str, format: str, **given: Any) -> None:
    """Bring in a spreadsheet, once or every week.

    FILE is CSV or other delimited text, XLSX, XLS, ODS, or - for standard input. Columns headed
    lot, germinated, sown, date, tray and note need no options. The prior, target and rivals are
    for new lots.
    """
    with progress_line() as progress:
        result = ledger().import_sheet(
            sys.stdin.buffer if file == "-" else file, progress=progress, **given
        )
    print_result(result, format)


@command("export > all.csv", "export lot-meridian")
@lot_argument(required=False)
@click.option(
    "--format",
    type=click.Choice(["csv", "json", "table"], case_sensitive=False),
    default="csv",
    help="Default: csv.",
)
@db_option
def export(lot: str | None, format: str) -> None:
    """The standing batches as CSV, which import reads back."""
    from tracker.views.data import spreadsheet_parts

    result = ledger().export(lot)
    emit(spreadsheet_parts(result.rows)) if format == "csv" else print_result(result, format)


@command("verify")
@options.format_option
@db_option
def verify(format: str) -> None:
    """Check every event against what was written."""
    print_result(ledger().verify(), format)


@command("backup seeds-2026.db", "backup postgresql://lab@server/seeds")
@click.argument("target")
@db_option
def backup(target: str) -> None:
    """Make a verified copy, in a new file or an empty database."""
    print_result(ledger().backup(target))
