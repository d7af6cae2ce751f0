"""The sheets that a ledger knows: by name, each with how it was read and the writes it made."""

import datetime as dt
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple

from tracker.errors import Options
from tracker.model import names
from tracker.model.events import Write
from tracker.sheets.layout import COLUMN_OPTIONS, Layout, layout_of
from tracker.sheets.strays import SkippedRow


class Memo(NamedTuple):
    """What an import stores about itself, as JSON in its write's `layout`."""

    options: Options | None = None  # None for an import in the first format, which kept no memo
    headings: Sequence[str] = ()
    tab: str | None = None
    skipped: Sequence[SkippedRow] = ()
    skipped_under: Sequence[str] = ()
    on: str | None = None  # the date that was given for undated rows
    reused: bool = False
    renamed: bool = False  # the user said that this file is that sheet

    @property
    def stored(self) -> str:
        return json.dumps(self._asdict())

    def adds_nothing_to(self, earlier: "Memo") -> bool:
        now, then = (json.dumps([m.options or {}, m.skipped]) for m in (self, earlier))
        return now == then and not self.renamed


@dataclass
class KnownSheet:
    name: str
    memo: Memo = field(default_factory=Memo)
    writes: list[int] = field(default_factory=list)  # since it was last reused
    all_writes: list[int] = field(default_factory=list)
    first_format: list[int] = field(default_factory=list)  # the writes that have no memo
    dated_by_hand: dict[int, dt.date] = field(default_factory=dict)  # for each write, its `on`
    came_in: set[str] = field(default_factory=set)  # the keys of its files' names
    aliases: dict[str, int] = field(default_factory=dict)  # file names that mean it, and since when

    def layout_with(self, given: Layout) -> Layout:
        """Options that name columns replace the layout. Others, such as --finished, add to it."""
        if names_columns(given.options):
            return given
        return layout_of(self.memo.options or {}).changed(given.options)

    def is_new_file(self, file: str | None) -> bool:
        """Whether this sheet is known, and has never come in a file of that name."""
        return bool(self.writes and file and sheet_key(stem(file)) not in self.came_in)


def names_columns(options: Options) -> bool:
    return bool(options.keys() & {*COLUMN_OPTIONS, "into", "rest"})


def known_sheets(imports: Sequence[Write]) -> list[KnownSheet]:
    """From the imports that stand, oldest first."""
    sheets: dict[str, KnownSheet] = {}
    for write in imports:
        name, memo = write.sheet or "", Memo(**json.loads(write.layout or "{}"))
        if write.first_event > write.last_event and name not in sheets:
            continue  # it only changed how a sheet is read, and that sheet has been undone
        sheet = sheets.setdefault(name, KnownSheet(name))
        sheet.memo = memo
        sheet.writes = [*([] if memo.reused else sheet.writes), write.write]
        sheet.all_writes.append(write.write)
        if memo.options is None:
            sheet.first_format.append(write.write)
        if memo.on:
            sheet.dated_by_hand[write.write] = dt.date.fromisoformat(memo.on)
        if write.file:
            file, slash, tab = write.file.partition("/")  # the first format added the tab's name
            sheet.came_in.add(sheet_key(stem(file)))
            if memo.renamed or memo.options is None:
                sheet.aliases[sheet_key(stem(file) + slash + tab)] = write.write
    return list(sheets.values())


def stem(file: str | None) -> str:
    """A file's name without its extension. Rows that come from no file are the sheet "-"."""
    path = PurePath(file or "-")
    return path.stem if path.suffix[1:2].isalpha() else path.name


def sheet_key(name: str) -> str:
    return re.sub(r"\.(csv|tsv|tab|txt|dat|xlsx|xlsm|xlsb|xls|ods)(?=/|$)", "", names.key(name))


def sheet_for(
    known: Sequence[KnownSheet], source: str | None, file: str | None, tab: str | None
) -> KnownSheet:
    """The sheet of that name, which has no writes if it is new.

    The first tab imported from a workbook has the workbook's name, and later ones add theirs.
    """
    by_name = {sheet_key(sheet.name): sheet for sheet in known}
    if source:
        return by_name.get(sheet_key(source)) or KnownSheet(source)
    aliases = [(since, name, sheet) for sheet in known for name, since in sheet.aliases.items()]
    aliases.sort(key=lambda alias: alias[0])  # so that the newest claim to a name wins
    by_name = {name: sheet for _, name, sheet in aliases} | by_name
    name = stem(file)
    whole = by_name.get(sheet_key(name))
    if tab is None:
        tabs = [each for its, each in by_name.items() if its.startswith(f"{sheet_key(name)}/")]
        return whole or (tabs[0] if len(tabs) == 1 else KnownSheet(name))
    if its_own := by_name.get(sheet_key(f"{name}/{tab}")):
        return its_own
    if whole and names.key(whole.memo.tab or tab) != names.key(tab):
        return KnownSheet(f"{name}/{tab}")
    return whole or KnownSheet(name)
