"""The ``d`` attribute's language."""

import math
import re

from armdraw_artwork.geometry.outline import Subpath
from armdraw_artwork.readers.svg.values import NUMBER

_COMMAND = re.compile(r"\s*([MmZzLlHhVvCcSsQqTtAa])")
# The lookahead keeps a number whole: without it, '12' could be matched as 1 and 2.
_ARGUMENT = {"n": rf"[\s,]*(?=({NUMBER}))\%d", "f": r"[\s,]*([01])(?#%d)"}
_SIGNATURES = {"m": "nn", "l": "nn", "h": "n", "v": "n", "c": "nnnnnn", "s": "nnnn", "q": "nnnn"}
_SIGNATURES |= {"t": "nn", "a": "nnnffnn", "z": ""}
_ARGUMENTS = {
    command: re.compile("".join(_ARGUMENT[kind] % i for i, kind in enumerate(kinds, start=1)))
    for command, kinds in _SIGNATURES.items()
}
_LARGEST = 3.4e38  # as in a browser, which keeps single precision


def parse_path(data: str) -> tuple[list[Subpath], bool]:
    """The subpaths up to the first error, and whether the data was free of errors."""
    subpaths: list[Subpath] = []
    command, position = "", 0
    previous, last_control = "", 0j
    data = data.rstrip(", \t\r\n")
    while position < len(data):
        if letter := _COMMAND.match(data, position + (data[position] == ",")):
            command, position = letter[1], letter.end()
        elif command in "zZ":
            return subpaths, data.strip() == "none"
        kind = command.lower()
        arguments = _ARGUMENTS[kind].match(data, position)
        if not arguments or not (subpaths or kind == "m"):
            return subpaths, False
        numbers = [float(text) for text in arguments.groups()]
        if not math.fsum(min(abs(number), _LARGEST) for number in numbers) < _LARGEST:
            return subpaths, False
        position = arguments.end()

        here = subpaths[-1].end if subpaths else 0j
        origin = here if command == kind else 0j
        if kind == "m":
            subpaths.append(Subpath([origin + complex(*numbers)]))
            command = "l" if command == "m" else "L"
        elif kind != "z" or not subpaths[-1].is_closed:
            if subpaths[-1].is_closed:
                subpaths.append(Subpath([here]))
            is_smooth = previous + kind in ("cs", "ss", "qt", "tt")
            mirrored = 2 * here - last_control if is_smooth else here
            last_control = _add_segment(subpaths[-1], kind, numbers, origin, mirrored)
        previous = kind
    return subpaths, True


def _add_segment(
    subpath: Subpath, kind: str, numbers: list[float], origin: complex, mirrored: complex
) -> complex:
    """Add one segment. Returns the control point that a smooth curve after it mirrors."""
    points = [origin + complex(x, y) for x, y in zip(numbers[::2], numbers[1::2], strict=False)]
    if kind in "st":
        points.insert(0, mirrored)
    if kind in "cs":
        subpath.cubic_to(*points)
        return points[1]
    if kind in "qt":
        subpath.quadratic_to(*points)
        return points[0]
    if kind == "l":
        subpath.line_to(points[0])
    elif kind == "h":
        subpath.line_to(complex(origin.real + numbers[0], subpath.end.imag))
    elif kind == "v":
        subpath.line_to(complex(subpath.end.real, origin.imag + numbers[0]))
    elif kind == "a":
        rx, ry, tilt, is_large, is_sweep, x, y = numbers
        subpath.arc_to(rx, ry, tilt, bool(is_large), bool(is_sweep), origin + complex(x, y))
    else:
        subpath.close()
    return subpath.end
