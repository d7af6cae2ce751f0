"""What a result or a refusal calls on to show itself. The API hands these over."""

import os
from typing import Any

from tracker.errors import InputError, Refusal
from tracker.views import view_of
from tracker.views.terminal import as_text


class Presenter:
    def text(self, result: object) -> str:
        return as_text(result)

    def html(self, result: object) -> str:
        from tracker.views.markup import as_html

        return as_html(result)

    def chart(self, result: object) -> Any:
        from tracker.views.pictures.panels import chart_of

        return chart_of(result)

    def save(self, result: object, file: str | os.PathLike[str]) -> None:
        from tracker.views.files import save_picture

        save_picture(result, file)


def refusal(no: Refusal) -> InputError:
    words = view_of(no, "refusals")
    assert words, "every refusal has its words"
    error: InputError = words(no)
    return error
