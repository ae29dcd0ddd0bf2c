"""Names for the colour codes by which pens are known."""

import colorsys
import re

_CODE = re.compile(r"#[0-9a-f]{6}\b")
_HUES = {
    15: "red",
    42: "orange",
    70: "yellow",
    165: "green",
    195: "turquoise",
    255: "blue",
    300: "purple",
    340: "pink",
    360: "red",
}
"""The name of the hues up to each angle, degrees."""


def in_words(text: str) -> str:
    """Put a name before each colour code in a text: #0050a0 becomes "dark blue (#0050a0)"."""
    return _CODE.sub(lambda code: f"{_name(code[0])} ({code[0]})", text)


def _name(code: str) -> str:
    parts = [part / 255 for part in bytes.fromhex(code[1:])]
    hue, lightness, _ = colorsys.rgb_to_hls(*parts)
    if max(parts) - min(parts) < 0.1:
        return "black" if lightness < 0.2 else "white" if lightness > 0.9 else "grey"
    name = next(name for end, name in _HUES.items() if 360 * hue <= end)
    if name == "orange" and lightness < 0.4:
        return "brown"
    return f"dark {name}" if lightness < 0.33 else f"light {name}" if lightness > 0.7 else name
