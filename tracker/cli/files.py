"""The commands that move whole sheets and ledgers."""

import sys
from typing import TYPE_CHECKING, Any

import click

from tracker.cli import options
from tracker.cli.options import command, db_option, ledger, lot_argument, option, repeatable
from tracker.cli.output import emit, print_result, progress_line, warn
from tracker.cli.questions import choose, wants_preview
from tracker.errors import Choice, InputError

if TYPE_CHECKING:
    from tracker.result import Result


@command(
    "import week.csv --dry-run",
    "import trial.xlsx --lot variety --germinated D7..D21 --partial --sown 50",
    name="import",
)
@click.argument("file", type=click.Path(allow_dash=True, readable=False))
@option("--dry-run", "Show what would be stored, and store nothing.")
@repeatable("--lot COL", "The column that names the lot. Repeat it for names such as O75/bean.")
@option("--into LOT", "Put every row in this lot, if no column names one.")
@repeatable(
    "--germinated COLS",
    "The column of seeds that germinated, or a run of columns such as D7..D42. Repeatable.",
)
@repeatable("--percent COLS", "In place of --germinated: 94 means 94%.")
@repeatable("--fraction COLS", "In place of --germinated: 0.94 means 94%.")
@repeatable("--successes COLS", "Another name for --germinated.")
@option("--sown COL_OR_NUMBER", "The number sown, or its column. Give 1 if each row is a seed.")
@option("--trials COL_OR_NUMBER", "Another name for --sown.")
@repeatable(
    "--remaining COLS",
    "In place of --sown: the columns of seeds that did not germinate. Repeatable.",
)
@option("--weight COL", "With a row for each seed: how many seeds the row stands for.")
@repeatable(
    "--rest OUTCOME[=COL]",
    "A column of abnormal, hard, dormant, dead or empty seeds, as in hard or hard=duras. "
    "Repeatable.",
)
@repeatable("--tray COL", "The column that tells trays apart. Repeatable.")
@option("--date COL", "The column of dates counted.")
@option("--day COL", "The column of days since sowing.")
@option("--sown-on DATE_OR_COL", "The date of sowing, or its column.")
@option("--note COL", "The column of notes to keep.")
@repeatable("--ignore COL", "Do not read this column, whatever its heading.")
@option("--cumulative", "A tray's counts are running totals.")
@option("--partial", "A tray's counts are only the newly germinated.")
@option("--separate", "Every count is new seeds, though it may look like a recount or a sum.")
@option("--finished", "Trays whose last column is blank are finished.")
@option(
    "--open",
    "Trays whose last column is blank are still growing. With a row for each look, all are.",
)
@option("--final-day N", "Leave open the trays not yet counted on day N or later.")
@option("--gap DAYS", "After a pause this long, a tray's label means a new sowing.")
@option("--skip-blank", "Pass over rows with no count or no number sown.")
@repeatable("--skip-rows 3,17", "Leave out these rows.")
@option("--on DATE", "The date counted, for the undated rows that this import adds.")
@option("--date-format FORMAT", "How dates are written, as in %d/%m/%Y.")
@option("--decimal MARK", "The decimal mark, a point or a comma, which settles what 1,260 means.")
@option("--encoding NAME", "The text's encoding, as in cp1250, if names come out wrong.")
@option("--sheet NAME", "The tab to read in a workbook.")
@option("--source NAME", "The name that the ledger knows this sheet by. Default: the file's name.")
@option("--update", "The rows that have changed or gone are corrections.")
@option("--reused", "The file was filled in again, and every row is another tray.")
@option("--new", "Rows that look like trays in the ledger are other trays.")
@option("--skip-known", "Rows that look like trays in the ledger are the same counts.")
@option(
    "--update-known",
    "Rows that look like trays in the ledger correct them, or are later counts of them.",
)
@options.terms_options
@options.rival_option
@options.keep_case_option
@options.printed_in_a_format
def import_(file: str, **given: Any) -> "Result":
    """Bring in a spreadsheet, once or every week.

    FILE is CSV or other delimited text, XLSX, XLS, ODS, or - for standard input. Columns headed
    lot, germinated, sown, date, tray and note need no options, and a sheet remembers the options
    that it was read with. With other headings, try it with no options: it proposes a command.

    The prior, target, storage and other settings apply only to lots that the import opens.
    """

    def run(**options: Any) -> "Result":
        with progress_line() as progress:
            source = sys.stdin.buffer if file == "-" else file
            return ledger().import_sheet(source, progress=progress, **given | options)

    if wants_preview() and not given["dry_run"]:
        warn(str(run(dry_run=True)))
        if choose([Choice("store this", {}), stop := Choice("stop", {})]) is stop:
            raise InputError("Stopped, and nothing was stored.")
    return run()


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
    """Write the finished batches as CSV, which import reads back.

    An export has only each tray's last count, so speed does not survive it. To copy everything,
    use backup.
    """
    from tracker.views.data import spreadsheet_parts

    result = ledger().export(lot)
    emit(spreadsheet_parts(result.rows)) if format == "csv" else print_result(result, format)


@command("verify")
@options.printed_in_a_format
def verify() -> "Result":
    """Check the whole ledger for damage."""
    return ledger().verify()


@command("backup seeds-2026.db", "backup postgresql://lab@server/seeds")
@click.argument("target")
@options.printed
def backup(target: str) -> "Result":
    """Make a verified copy of the ledger.

    TARGET is a new file, or the URL of an empty PostgreSQL database.
    """
    return ledger().backup(target)
