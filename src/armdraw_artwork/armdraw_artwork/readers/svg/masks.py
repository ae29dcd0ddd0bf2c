"""Masks, which a pen can only treat as clips: it draws a line or it does not."""

from xml.etree.ElementTree import Element

from armdraw_artwork.geometry.plane import Box
from armdraw_artwork.readers.svg import values
from armdraw_artwork.readers.svg.geometry import Lengths
from armdraw_artwork.readers.svg.scene import Paint, Shape

_WINDOW = {"x": "-10%", "y": "-10%", "width": "120%", "height": "120%"}
_LUMINANCE = (0.2125, 0.7154, 0.0721)
_NEARLY = 0.03  # this near to black or to white counts as it


def is_drawable(mask: Element) -> bool:
    """Whether a mask is made of shapes alone."""
    return not any(part.tag in ("text", "image", "foreignObject") for part in mask.iter())


def window(size: Lengths, box: Box) -> Box:
    """The rectangle outside which a mask hides all. ``box`` is around what it masks."""
    given = {name: size.element.get(name, default) for name, default in _WINDOW.items()}
    if size.element.get("maskUnits") == "userSpaceOnUse":
        x, y, width, height = (size.convert(text, name) or 0 for name, text in given.items())
        return x, y, width, height
    x, y, width, height = (values.length(text) or 0 for text in given.values())
    return box[0] + x * box[2], box[1] + y * box[3], width * box[2], height * box[3]


def lets_through(paint: Paint, by_alpha: bool) -> bool | None:
    """Whether a paint in a mask shows what is masked, or hides it. None if it changes neither."""
    if by_alpha or not paint.is_plain or _luminance(paint) > _NEARLY:
        return True
    return False if paint.is_opaque else None


def fades(shapes: list[Shape], by_alpha: bool) -> bool:
    """Whether a mask has shades between showing and hiding."""
    paints = [paint for shape in shapes for paint in (shape.fill, shape.stroke) if paint]
    return any(
        not paint.is_opaque
        or not (by_alpha or (paint.is_plain and abs(_luminance(paint) - 0.5) > 0.5 - _NEARLY))
        for paint in paints
    )


def _luminance(paint: Paint) -> float:
    channels = bytes.fromhex(paint.color[1:]) if paint.color.startswith("#") else b"\x80" * 3
    return sum(weight * value / 255 for weight, value in zip(_LUMINANCE, channels, strict=True))
