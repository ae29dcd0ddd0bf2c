"""How large a drawing may be. Each limit is checked before the work that it bounds."""

from dataclasses import dataclass

from armdraw_common.errors import Refusal


@dataclass(frozen=True)
class Limit:
    """The most there may be of something, and what to do about more."""

    most: int
    what: str
    fix: str

    def check(self, count: float) -> None:
        """Refuse a count that is over the limit, or is not a number."""
        if not count <= self.most:
            raise Refusal(f"The drawing is over the limit of {self.most:,} {self.what}. {self.fix}")


_SIMPLIFY = "Simplify it (in Inkscape: Path > Simplify) or split it into several files."
_SPLIT = "Export less of it, or export it as several files."

FILE_BYTES = Limit(50_000_000, "bytes, once unpacked", "Remove embedded images, or split the file.")
POINTS = Limit(2_000_000, "points", f"Use a larger --tolerance or --hatch. Or: {_SIMPLIFY}")
STROKES = Limit(200_000, "strokes", f"Use a larger --hatch or fewer dashes. Or: {_SIMPLIFY}")
ELEMENTS = Limit(250_000, "elements, counting every copy that <use> or a marker makes", _SIMPLIFY)
NESTING = Limit(128, "levels of nesting", "Ungroup it (in Inkscape: Object > Ungroup).")
NESTED_REFERENCES = Limit(
    10_000,
    "elements in clips and markers that are inside other clips and markers",
    "Release the clips (in Inkscape: Object > Clip > Release Clip).",
)
STYLE_BYTES = Limit(500_000, "bytes of style sheet", "Save it with inline styles.")
STYLE_STEPS = Limit(1_000_000, "steps to match its style sheet", "Save it with inline styles.")
TEXT_CHARACTERS = Limit(20_000, "characters", "Split the text over several sheets.")
FONT_BYTES = Limit(200_000_000, "bytes of font", "Choose a smaller font file.")
PIXELS = Limit(64_000_000, "pixels", "Scale it down: 2400 pixels on the longer side are enough.")
CROSSINGS = Limit(4_000_000, "pairs of lines that may cross in one fill or clip", _SIMPLIFY)
COMMANDS = Limit(2_000_000, "commands", _SPLIT)
DXF_LINES = Limit(4_000_000, "lines of DXF", _SPLIT)
ENTITIES = Limit(250_000, "entities, counting every copy of a block", _SPLIT)
