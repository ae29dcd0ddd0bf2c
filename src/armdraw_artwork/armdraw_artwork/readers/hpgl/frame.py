"""From a command's coordinates to plotter units: scaling by IP and SC, and rotation by RO."""

import cmath
import math

from armdraw_common.errors import Refusal

_A4_CORNERS = 0j, 11880 + 8400j


class Frame:
    """The user's units. Until IP sets them, the corners P1 and P2 are those of a sheet of A4.

    Attributes:
        has_corners: Whether the file has set P1 and P2.
        scaling: SC's numbers, if the user's units are not the plotter's.
    """

    def __init__(self) -> None:
        self.has_corners = False
        self.scaling: list[float] = []
        self._p1, self._p2 = _A4_CORNERS
        self._turn = 1 + 0j
        self._origin, self._unit = 0j, 1 + 1j

    def set_corners(self, numbers: list[float]) -> None:
        """Obey IP. With one corner, the other keeps its distance."""
        p1, p2, *_ = [*pairs(numbers), None, None]
        self.has_corners = p1 is not None
        if p1 is None:
            self._p1, self._p2 = _A4_CORNERS
        else:
            self._p1, self._p2 = p1, self._p2 + p1 - self._p1 if p2 is None else p2
        self.set_scaling(self.scaling)

    def set_scaling(self, numbers: list[float]) -> None:
        """Obey SC, whose fifth number makes the scale the same both ways (1) or gives it (2)."""
        self.scaling, self._origin, self._unit = numbers, 0j, 1 + 1j
        if not numbers:
            return
        defaults = [0, 0, 0, 0, 0, 50, 50]
        x_min, x_max, y_min, y_max, kind, left, bottom = numbers[:7] + defaults[len(numbers) :]
        size, spare = self._p2 - self._p1, 0j
        if kind == 2:
            x_unit, y_unit = x_max, y_max
        else:
            x_unit = size.real / (x_max - x_min or math.inf)
            y_unit = size.imag / (y_max - y_min or math.inf)
        if not 1e-9 < min(abs(x_unit), abs(y_unit)) <= max(abs(x_unit), abs(y_unit)) < 1e9:
            raise Refusal("The scale has no width or no height. Correct IP or SC.")
        if kind == 1:
            least = min(abs(x_unit), abs(y_unit))
            spare = complex(
                size.real * (1 - least / abs(x_unit)) * left / 100,
                size.imag * (1 - least / abs(y_unit)) * bottom / 100,
            )
            x_unit, y_unit = math.copysign(least, x_unit), math.copysign(least, y_unit)
        self._unit = complex(x_unit, y_unit)
        self._origin = self._p1 + spare - complex(x_min * x_unit, y_min * y_unit)

    def set_rotation(self, degrees: float) -> None:
        self._turn = cmath.rect(1, math.radians(degrees))

    def to_plotter(self, point: complex) -> complex:
        scaled = complex(point.real * self._unit.real, point.imag * self._unit.imag)
        return self._turn * (self._origin + scaled)

    def to_user(self, point: complex) -> complex:
        scaled = point / self._turn - self._origin
        return complex(scaled.real / self._unit.real, scaled.imag / self._unit.imag)


def pairs(numbers: list[float]) -> list[complex]:
    """Numbers as points."""
    if len(numbers) % 2:
        raise Refusal("It has an x with no y. Look for a missing comma, or a decimal comma.")
    return [complex(x, y) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]
