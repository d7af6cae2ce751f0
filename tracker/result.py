"""What every answer can do."""

import os
from collections.abc import Iterator
from dataclasses import fields
from typing import Any, ClassVar, Protocol

from tracker.model.table import Row, Table


class Views(Protocol):
    def text(self, result: object) -> str: ...
    def html(self, result: object) -> str: ...
    def chart(self, result: object) -> Any: ...
    def save(self, result: object, file: str | os.PathLike[str]) -> None: ...


class Result:
    """Base of frozen dataclasses. `pandas.DataFrame(result)` takes its rows."""

    rows_field: ClassVar[str]
    views: ClassVar[Views]  # handed over by the API, since they lie above the results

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
        return self.views.text(self)

    def _repr_html_(self) -> str:
        return self.views.html(self)

    def chart(self) -> Any:
        """The answer's picture, as an Altair chart."""
        return self.views.chart(self)

    def plot(self, file: str | os.PathLike[str]) -> None:
        """Saves the picture as .png, .svg, .pdf or .html."""
        self.views.save(self, file)


def shown_fields(value: Any) -> Row:
    """A dataclass's fields, less those that it keeps only for its views (repr=False)."""
    return {each.name: getattr(value, each.name) for each in fields(value) if each.repr}
