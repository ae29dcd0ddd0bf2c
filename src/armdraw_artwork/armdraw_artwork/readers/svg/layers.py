"""Which groups are a drawing's layers."""

import re
from xml.etree.ElementTree import Element

from armdraw_artwork.readers.omissions import excerpt
from armdraw_artwork.readers.svg.document import INKSCAPE

# AxiDraw's pause, and its pen height, speed and delay.
PLOTTER_CODES = re.compile(r"!|\d*\+[HSDhsd]\d")


def layer_names(root: Element) -> dict[Element, str]:
    """Inkscape's layers if there are any, and otherwise the top-level groups, with their names."""
    groups = [g for g in root.iter("g") if g.get(f"{INKSCAPE}groupmode") == "layer"]
    numbered = enumerate(groups or _outer_groups(root), start=1)
    return {group: _label(group) or f"layer {number}" for number, group in numbered}


def _outer_groups(root: Element) -> list[Element]:
    """The top-level groups. A lone one that wraps named groups gives way to those."""
    outermost = groups = root.findall("g")
    wrappers = []
    while len(groups) == 1:
        wrappers += groups
        groups = groups[0].findall("g")
    if wrappers and groups and all(map(_label, groups)):
        return [*filter(_label, wrappers), *groups]
    return outermost


def _label(group: Element) -> str:
    # An id cannot start with a digit, so Illustrator writes 1 as _x31_.
    name = re.sub(r"_x([0-9A-F]{2})_", lambda code: chr(int(code[1], 16)), group.get("id", ""))
    return excerpt(group.get(f"{INKSCAPE}label") or group.get("data-name") or name, 80)
