"""What a result or a refusal calls on to show itself."""

import os
from typing import Any

from tracker.views import view_of


def text(result: object) -> str:
    from tracker.views.terminal import as_text

    return as_text(result)


def html(result: object) -> str:
    from tracker.views.markup import as_html

    return as_html(result)


def chart(result: object) -> Any:
    from tracker.views.pictures.panels import chart_of

    return chart_of(result)


def save(result: object, file: str | os.PathLike[str]) -> None:
    from tracker.views.files import save_picture

    save_picture(result, file)


def words(refusal: object) -> Any:
    view = view_of(refusal, "refusals")
    assert view, "every refusal has its words"
    return view(refusal)
