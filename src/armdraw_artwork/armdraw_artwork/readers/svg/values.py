"""Attribute values: numbers, lengths, references and transforms."""

import math
import re
from functools import lru_cache

import numpy as np

from armdraw_artwork.geometry.plane import Box
from armdraw_common.arrays import Array

NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
IDENTITY = np.eye(3)

_QUANTITY = re.compile(rf"({NUMBER})([a-zA-Z]*|%)")
_PIXELS = {"": 1, "px": 1, "in": 96, "pt": 96 / 72, "pc": 16, "rem": 16}
_PIXELS |= {"mm": 96 / 25.4, "cm": 96 / 2.54, "q": 24 / 25.4}
_RADIANS = {"": math.pi / 180, "deg": math.pi / 180, "grad": math.pi / 200, "rad": 1}
_RADIANS |= {"turn": math.tau}
_URL = re.compile(r"url\(([^)]*)\)(.*)", re.IGNORECASE | re.DOTALL)
_FUNCTION = re.compile(r"[\s,]*([a-zA-Z3]+)\s*\(([^()]*)\)")
_NEUTRAL = {"translate": 0, "scale": 1, "skew": 0}  # what leaves the other axis as it is
_LONGEST = 2000  # characters; no transform is longer


@lru_cache(maxsize=4096)
def length(text: str | None, whole: float = 1, font_size: float = 16) -> float | None:
    """A length in px, or None if it is not one. ``whole`` is what 100% stands for."""
    match = _QUANTITY.fullmatch(text.strip()) if text else None
    if not match:
        return None
    unit = match[2].lower()
    size = _PIXELS.get(unit, {"%": whole / 100, "em": font_size, "ex": font_size / 2}.get(unit))
    return None if size is None or not math.isfinite(float(match[1])) else float(match[1]) * size


def angle(text: str) -> float | None:
    """An angle in rad, or None if it is not one. A bare number is in degrees."""
    match = _QUANTITY.fullmatch(text.strip())
    if not match or match[2].lower() not in _RADIANS or not math.isfinite(float(match[1])):
        return None
    return float(match[1]) % (math.tau / _RADIANS[match[2].lower()]) * _RADIANS[match[2].lower()]


def opacity(text: str | None) -> float:
    """An opacity from 0 to 1. It is 1 where none is given."""
    value = length(text)
    return 1.0 if value is None else min(max(value, 0.0), 1.0)


def view_box(text: str | None) -> Box | None:
    """A ``viewBox``, or None if it is absent or wrong."""
    numbers = [float(number) for number in re.findall(NUMBER, (text or "")[:_LONGEST])]
    if len(numbers) != 4 or min(numbers[2:]) < 0 or not all(map(math.isfinite, numbers)):
        return None
    return numbers[0], numbers[1], numbers[2], numbers[3]


def url(text: str) -> tuple[str, str] | None:
    """What ``url(...)`` names, and the fallback that follows it."""
    match = _URL.match(text)
    return (match[1].strip().strip("'\""), match[2].strip()) if match else None


def affine(a: float, b: float, c: float, d: float, e: float, f: float) -> Array:
    """The 3x3 form of SVG's ``matrix(a b c d e f)``."""
    return np.array([[a, c, e], [b, d, f], [0, 0, 1]], dtype=float)


def translation(x: float, y: float) -> Array:
    return affine(1, 0, 0, 1, x, y)


def rotation(radians: float, scale: float = 1) -> Array:
    cos, sin = scale * math.cos(radians), scale * math.sin(radians)
    return affine(cos, sin, -sin, cos, 0, 0)


def about(matrix: Array, x: float, y: float) -> Array:
    """A transform, with its origin moved to a point."""
    return translation(x, y) @ matrix @ translation(-x, -y) if x or y else matrix


def is_invertible(matrix: Array) -> bool:
    """Whether a transform leaves anything to see: one that flattens the plane hides all."""
    (a, c, e), (b, d, f), _ = matrix.tolist()
    return a * d != b * c and math.isfinite(a * d - b * c + e + f)


@lru_cache(maxsize=256)
def transform(text: str, viewport: tuple[float, float] = (0, 0)) -> Array | None:
    """A list of transforms, as an attribute or in CSS, or None if any of it is wrong."""
    matrix, position = IDENTITY, 0
    if len(text) > 10 * _LONGEST:
        return None
    while match := _FUNCTION.match(text, position):
        arguments = [number + unit for number, unit in _QUANTITY.findall(match[2])]
        step = _transform_step(match[1].lower(), arguments, viewport)
        if step is None:
            return None
        matrix, position = matrix @ step, match.end()
    return matrix if text[position:].strip() in ("", "none") else None


def _transform_step(name: str, arguments: list[str], size: tuple[float, float]) -> Array | None:
    wholes = size[::-1] if name == "translatey" else size if "translate" in name else (1, 1)
    angles = len(arguments) if name.startswith("skew") else int(name.startswith("rotate"))
    parsed = [
        angle(text) if i < angles else length(text, wholes[i % 2])
        for i, text in enumerate(arguments)
    ]
    if None in parsed:
        return None
    numbers = [value or 0.0 for value in parsed]
    if len(numbers) == 1 and name[:-1] in _NEUTRAL and name[-1] in "xy":  # along one axis
        numbers.insert(name[-1] == "x", _NEUTRAL[name[:-1]])
        name = name[:-1]
    elif len(numbers) == 1 and name in _NEUTRAL:
        numbers.append(numbers[0] if name == "scale" else 0)
    match name, numbers:
        case "matrix", [a, b, c, d, e, f]:
            return affine(a, b, c, d, e, f)
        case ("translate", [x, y]) | ("translate3d", [x, y, _]):
            return translation(x, y)
        case "scale", [x, y]:
            return affine(x, 0, 0, y, 0, 0)
        case "skew", [x, y]:
            return affine(1, math.tan(y), math.tan(x), 1, 0, 0)
        case (("rotate" | "rotatez"), [turn]):
            return rotation(turn)
        case "rotate", [turn, x, y]:
            return about(rotation(turn), x, y)
    return None


@lru_cache(maxsize=256)
def transform_origin(text: str, box: Box) -> tuple[float, float]:
    """The point that a CSS ``transform-origin`` names within a box."""
    words = [*text.split()[:2], "center"][:2]
    if words[0] in ("top", "bottom") or words[-1] in ("left", "right"):
        words.reverse()
    named = {"left": "0", "top": "0", "center": "50%", "right": "100%", "bottom": "100%"}
    x, y = (named.get(word, word) for word in (words[0], words[-1]))
    return box[0] + (length(x, box[2]) or 0), box[1] + (length(y, box[3]) or 0)


def fit_view_box(box: Box, width: float, height: float, aspect: str) -> Array:
    """The transform that shows a ``viewBox`` in a viewport, by ``preserveAspectRatio``."""
    scale_x, scale_y = width / box[2], height / box[3]
    if "none" not in aspect:
        scale_x = scale_y = (max if "slice" in aspect else min)(scale_x, scale_y)
    along_x = 0 if "xMin" in aspect else 1 if "xMax" in aspect else 0.5
    along_y = 0 if "YMin" in aspect else 1 if "YMax" in aspect else 0.5
    x = along_x * (width - scale_x * box[2]) - scale_x * box[0]
    y = along_y * (height - scale_y * box[3]) - scale_y * box[1]
    return affine(scale_x, 0, 0, scale_y, x, y)
