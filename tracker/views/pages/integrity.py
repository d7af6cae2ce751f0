"""The page of `verify` and `backup`."""

from typing import TYPE_CHECKING

from tracker.errors import plural
from tracker.views.blocks import Page

if TYPE_CHECKING:
    from tracker.store.integrity import Verified


def verified(result: "Verified") -> Page:
    yield f"{result.ledger} is sound: {plural(result.events, 'event')}, each as it was written."
    if result.hash:
        yield f"Newest hash: {result.hash}"
