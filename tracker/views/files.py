"""Pictures and pages as files, each written whole or not at all."""

import os
import secrets
import shutil
from pathlib import Path

from tracker.analysis.report import Report
from tracker.errors import InputError, quoted
from tracker.views import view_of
from tracker.views.pictures.panels import image_of

File = str | os.PathLike[str]


def save_picture(result: object, file: File) -> None:
    kind = Path(file).suffix.lower()
    if kind in (".html", ".htm"):
        from tracker.views.web.page import picture_page

        content = (view_of(result, "web") or picture_page)(result).encode()
    elif isinstance(result, Report):
        raise InputError(f"A report is a web page, and {quoted(file)} is not. End it in .html.")
    elif kind in (".png", ".svg", ".pdf"):
        content = image_of(result, kind)
    else:
        raise InputError(f"{quoted(file)} names no picture. End it in .png, .svg, .pdf or .html.")
    try:
        _write(Path(os.path.realpath(file)), content)
    except OSError as error:
        raise InputError(
            f"Cannot write {quoted(file)}: {error.strerror}. Name another file."
        ) from None


def _write(path: Path, content: bytes) -> None:
    if path.is_file():
        with path.open("r+b") as old:  # opened for writing, so that a read-only file is refused
            if old.read(15) == b"SQLite format 3":
                raise InputError(f"{quoted(path.name)} is a database. Name another file.")
    elif path.exists():  # a pipe or a device, which must not be replaced by a file
        path.write_bytes(content)
        return
    draft = path.with_name(f".tracker-{secrets.token_hex(8)}")
    try:
        with draft.open("xb") as new:
            new.write(content)
            new.flush()
            os.fsync(new.fileno())  # some file systems report a full disk only now
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
