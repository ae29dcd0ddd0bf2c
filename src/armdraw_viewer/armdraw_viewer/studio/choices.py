"""What can be chosen on the page: something to draw, and a few of its options."""

import re
import typing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from armdraw_artwork.formats import FORMATS, source_kind
from armdraw_artwork.shapes import SHAPES
from armdraw_trajectories.options import DrawingOptions

SUFFIXES = [suffix for kind in FORMATS for suffix in kind.suffixes.split()]

FIELDS = {
    "size": "Size, mm",
    "place": "Place",
    "rotate": "Turn, °",
    "style": "Style",
    "minutes": "Minutes",
    "pens": "Pens",
    "hatch": "Hatch, mm",
    "units": "Units",
}
"""The options that the page offers, and their labels. None of them names a file."""

_TRIED = {"pens": "layer"}
"""A value with which to ask whether an option applies, where its default never does."""


@dataclass(frozen=True)
class Source:
    """Something to draw.

    Attributes:
        what: As on the command line. With ``data``, the name of an uploaded file.
    """

    what: str
    data: bytes | None = None

    @classmethod
    def upload(cls, name: str, data: bytes) -> "Source":
        """Take a file under a name that is safe to store it by."""
        name = "".join(filter(str.isprintable, re.split(r"[/\\]", name)[-1]))
        return cls(name.encode()[-200:].decode(errors="ignore").lstrip(".") or "drawing", data)

    @property
    def kinds(self) -> list[str]:
        """Its kind of source, as the options' rules take it."""
        return [source_kind(self.what if self.data is None else f"./{self.what}") or ""]

    def fields(self, defaults: DrawingOptions) -> list[str]:
        """Name those of ``FIELDS`` that have an effect on it."""
        options = defaults.changed(**_TRIED)
        return [name for name in FIELDS if options.applies(name, self.kinds)]


def examples() -> dict[str, Source]:
    """List the built-in shapes and, in a checkout, the files of its examples folder."""
    found = {name: Source(name) for name in SHAPES if name != "place-and-draw"}
    for file in sorted(Path(__file__).resolve().parents[4].glob("examples/*")):
        if file.suffix in SUFFIXES:
            found[file.name] = Source(str(file))
    return found


def describe_fields(defaults: DrawingOptions) -> list[dict[str, Any]]:
    """Describe each of ``FIELDS`` for the page. One with no ``choices`` takes a number."""
    return [
        {
            "name": name,
            "label": label,
            "help": DrawingOptions.model_fields[name].description,
            "choices": _choices(DrawingOptions.model_fields[name].annotation),
            "default": getattr(defaults, name),
        }
        for name, label in FIELDS.items()
    ]


def in_page_terms(message: str) -> str:
    """Name options by their labels, where a message names those that the page has by flag."""
    flags = rf"--({'|'.join(FIELDS)})(?![\w-])"
    return re.sub(flags, lambda flag: f"“{FIELDS[flag[1]].partition(',')[0]}”", message)


def _choices(annotation: object) -> list[str]:
    if isinstance(annotation, str):
        return [annotation]
    return [choice for part in typing.get_args(annotation) for choice in _choices(part)]
