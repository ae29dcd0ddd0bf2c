"""A file's bytes as text, and as lines."""

import re

import webencodings

from armdraw_common.errors import Refusal


def decoded(data: bytes, fix: str) -> str:
    """UTF-8, or what a byte-order mark says. ``fix`` is what to do about any other file."""
    text: str = webencodings.decode(data, "utf-8")[0]
    if "\0" in text:
        raise Refusal(f"It is not UTF-8 text. {fix}")
    return text


def lines_of(text: str) -> list[str]:
    """Split at the line ends of any system."""
    return re.split(r"\r*\n|\r", text) if "\r" in text else text.split("\n")
