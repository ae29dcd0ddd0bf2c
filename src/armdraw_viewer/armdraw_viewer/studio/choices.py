"""What has been chosen on the page: something to draw, words, pens and options."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from armdraw_artwork.formats import FORMATS, TEXT_PREFIX, source_kind
from armdraw_artwork.shapes import SHAPES
from armdraw_trajectories.options import DrawingOptions
from armdraw_viewer.studio.fields import FIELDS, read_field

SUFFIXES = [suffix for kind in FORMATS for suffix in kind.suffixes.split()]

INKS = ["black", "blue", "red", "green", "orange", "yellow", "purple", "brown"]
"""The pens' colours that the page offers. Any other is given by its code."""

_BY: tuple[Literal["layer", "color"], ...] = ("layer", "color")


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
        """Take a file under a name that is fit to show, and to name a run folder after."""
        name = "".join(filter(str.isprintable, re.split(r"[/\\]", name)[-1]))
        return cls(name.encode()[-200:].decode(errors="ignore").lstrip(".") or "drawing", data)

    @property
    def kind(self) -> str:
        """Its kind of source, as the options' rules take it."""
        return source_kind(self.what if self.data is None else f"./{self.what}") or ""


@dataclass(frozen=True)
class Choice:
    """All that the form holds.

    Attributes:
        picture: An example or a file.
        words: The picture's caption or, with no picture, the drawing itself.
        inks: The colours of the pens, in the order in which they were picked.
        typed: What is in each of ``FIELDS`` that is not empty.
    """

    picture: Source | None = None
    words: str = ""
    inks: tuple[str, ...] = ()
    typed: Mapping[str, str] = field(default_factory=dict)

    @property
    def source(self) -> Source | None:
        """What is drawn."""
        return self.picture or (Source(TEXT_PREFIX + self.words) if self.words.strip() else None)

    @property
    def is_photograph(self) -> bool:
        """Whether its colours can be separated for several pens."""
        return bool(self.picture and self.picture.kind == "picture")

    @property
    def idle_pens(self) -> list[str]:
        """Name the ways to change pens that it has nothing for, such as layers in a photograph."""
        kinds = [self.source.kind] if self.source else []
        return [by for by in _BY if not DrawingOptions(pens=by).applies("pens", kinds)]

    @property
    def in_use(self) -> dict[str, str]:
        """What is ``typed``, less a way to change pens that was picked for another drawing."""
        idle = [("pens", by) for by in self.idle_pens]
        return dict(entry for entry in self.typed.items() if entry not in idle)

    @property
    def most_inks(self) -> int:
        """How many colours can be picked. A file that is drawn with several pens has its own."""
        pens = self.in_use.get("pens")
        if self.is_photograph:
            return 1 if pens == "one" else len(INKS)
        return 0 if pens in _BY else 1

    @property
    def used_inks(self) -> tuple[str, ...]:
        """Those of ``inks`` that it is drawn with: the last ones picked."""
        return self.inks[max(len(self.inks) - self.most_inks, 0) :]

    def for_the_next_drawing(self) -> "Choice":
        """Keep the pens and the time. One visitor's name or size must not reach the next one."""
        kept = {name: text for name, text in self.typed.items() if name in ("pens", "minutes")}
        return Choice(inks=self.inks, typed=kept)

    def fields(self, defaults: DrawingOptions) -> list[str]:
        """Name those of ``FIELDS`` that have an effect on it."""
        if not self.source:
            return []
        options, kinds = defaults.changed(**self._caption), [self.source.kind]
        shown = {name: options.applies(name, kinds) for name in FIELDS}
        shown["pens"] = len(self.idle_pens) < len(_BY)
        shown["colors"] &= not self.is_photograph  # Its colours are ``inks``.
        return [name for name in FIELDS if shown[name]]

    def given(self, defaults: DrawingOptions) -> dict[str, object]:
        """Return the options that it sets, or raise ``Refusal``."""
        typed, inks = self.in_use, self.used_inks
        names = (name for name in self.fields(defaults) if name in typed)
        given: dict[str, object] = {name: read_field(name, typed[name]) for name in names}
        in_colour = given.get("pens", defaults.pens) == "color" or defaults.colors
        if self.is_photograph and len(inks) > 1:
            given |= {"pens": "color", "colors": ",".join(inks)}
        elif self.is_photograph and (given.get("pens") == "one" or (inks and in_colour)):
            given |= {"pens": "one", "colors": ""}
        return given | self._caption

    @property
    def _caption(self) -> dict[str, str]:
        return {"caption": self.words} if self.picture and self.words.strip() else {}


def examples() -> dict[str, Source]:
    """List by their labels the built-in shapes and, in a checkout, its examples folder's files."""
    files = sorted(Path(__file__).resolve().parents[4].glob("examples/*"))
    names = [str(file) for file in files if file.suffix in SUFFIXES]
    names += [name for name in SHAPES if name != "place-and-draw"]
    return {Path(name).stem.replace("-", " ").capitalize(): Source(name) for name in names}
