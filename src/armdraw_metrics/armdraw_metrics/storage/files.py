"""Writing a file so that a full disk or a kill never leaves a part of it under its name."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from armdraw_common.errors import Refusal


@contextlib.contextmanager
def whole_file(file: Path | str) -> Iterator[Path]:
    """Give a draft to write, which replaces ``file`` once it is whole."""
    file = Path(file)
    with tempfile.TemporaryDirectory(prefix=".armdraw-", dir=file.parent) as scratch:
        yield Path(scratch, file.name)
        Path(scratch, file.name).replace(file)


def write_text(file: Path | str, text: str) -> None:
    """Write or replace a file of UTF-8 text."""
    with whole_file(file) as draft:
        draft.write_text(text, encoding="utf-8", errors="replace")


@contextlib.contextmanager
def new_file(file: Path) -> Iterator[Path]:
    """Give a draft as ``whole_file`` does, for a file that a user named. Nothing is overwritten."""
    file = file.expanduser()
    with refusing_failure(file):
        if file.exists():
            raise Refusal(f"{file} exists, and is never overwritten. Give another name.")
        file.parent.mkdir(parents=True, exist_ok=True)
        with whole_file(file) as draft:
            yield draft


@contextlib.contextmanager
def refusing_failure(place: Path) -> Iterator[None]:
    """Turn a failure to write into a ``Refusal`` that names the place and the cause."""
    try:
        yield
    except OSError as error:
        raise Refusal(f"Cannot write {place}: {error.strerror}. Choose another place.") from error
