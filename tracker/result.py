"""What every answer can do."""

import os
from collections.abc import Iterator
from dataclasses import fields
from typing import Any, ClassVar

from tracker import showing
from tracker.model.table import Row, Table


class Result:
    """Base of frozen dataclasses. `pandas.DataFrame(result)` takes its rows."""

    rows_field: ClassVar[str]

    @property
    def rows(self) -> Table:
        """The answer as one table: what `--format csv` writes."""
        table: Table = getattr(self, self.rows_field)
        return table

    def data(self) -> Any:
        """The whole answer, which may be just its rows: what `--format json` writes."""
        shown = shown_fields(self)
        return shown if len(shown) > 1 else self.rows

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __str__(self) -> str:
        return showing.views.text(self)

    def _repr_html_(self) -> str:
        return showing.views.html(self)

    def chart(self) -> Any:
        """The answer's picture, as an Altair chart."""
        return showing.views.chart(self)

    def plot(self, file: str | os.PathLike[str]) -> None:
        """Saves the picture as .png, .svg, .pdf or .html."""
        showing.views.save(self, file)


def shown_fields(value: Any) -> Row:
    """A dataclass's fields, less those that it keeps only for its views (repr=False)."""
    return {each.name: getattr(value, each.name) for each in fields(value) if each.repr}
