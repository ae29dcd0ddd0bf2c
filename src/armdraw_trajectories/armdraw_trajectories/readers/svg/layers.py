"""Which groups are a drawing's layers."""

from xml.etree.ElementTree import Element

from armdraw_trajectories.readers.svg.document import INKSCAPE

NO_LAYER = "no layer"


def layer_names(root: Element) -> dict[Element, str]:
    """Inkscape's layers if there are any, and otherwise the top-level groups, with their names."""
    groups = [g for g in root.iter("g") if g.get(f"{INKSCAPE}groupmode") == "layer"]
    names = {}
    for number, group in enumerate(groups or root.findall("g"), start=1):
        label = group.get(f"{INKSCAPE}label") or group.get("data-name") or group.get("id") or ""
        printable = "".join(c if c.isprintable() else " " for c in label[:80])
        names[group] = " ".join(printable.split()) or f"layer {number}"
    return names
