"""A user's file as lines of text, whichever system saved it."""

import re
from collections.abc import Sequence
from pathlib import Path

from armdraw_common.errors import Refusal


def read_bytes(path: Path, most: int) -> bytes:
    """Read a file of at most so many bytes. The caller adds the file's name to a refusal."""
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise Refusal(f"It cannot be read: {error.strerror}. Check the path.") from None
    if len(data) > most:
        raise Refusal(f"It is over the limit of {most:,} bytes. Export less, or split it.")
    return data


def decode(data: bytes, encodings: Sequence[str] = ("utf-8", "cp1252", "latin-1")) -> str:
    """Decode as a byte-order mark says, or else in the first encoding that fits every byte."""
    from bs4 import UnicodeDammit  # It is slow to import, and most runs read no file.

    return (data and UnicodeDammit(data, user_encodings=list(encodings)).unicode_markup) or ""


def lines_of(data: bytes) -> list[str]:
    """Decode a text file, and split it at the line ends of any system."""
    text = decode(data)
    if "\0" in text:
        raise Refusal("It is not plain text. Save it as text, and a table as 'CSV UTF-8'.")
    return re.split(r"\r*\n|\r", text) if "\r" in text else text.split("\n")
