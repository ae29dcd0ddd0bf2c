"""Obeying HPGL's commands as a plotter does."""

import cmath
import math
import re

from armdraw_artwork import limits
from armdraw_artwork.artwork import Artwork, PaperSize
from armdraw_artwork.geometry.outline import Subpath
from armdraw_artwork.geometry.plane import Box
from armdraw_artwork.options import ArtworkOptions
from armdraw_artwork.readers.hpgl import syntax
from armdraw_artwork.readers.hpgl.frame import Frame, pairs
from armdraw_artwork.readers.hpgl.syntax import Command
from armdraw_artwork.readers.sketch import Figure, Sketch
from armdraw_common import text_file
from armdraw_common.errors import Refusal

_PLOTTER_UNIT = 25e-6  # m
_SMOOTH_CHORD = 5  # degrees; the default, which stands for a true arc
# Speeds, forces, pen widths, lettering styles, questions to the plotter, and the like.
_NO_EFFECT = re.compile(
    "A[CDPS]|BP|C[AFOPRSV]|D[IRTV]|E[CS]|F[ST]|L[AO]|M[CGT]|N[PR]|O[A-Z]|P[CPSTW]|QL|RF|S[ADILRSTV]"
    "|T[DLR]|UL|V[ANS]|W[DU]|!(?:BP|DW|FS|MC|NR|PZ|ST|VZ)"
)
# A moved sheet, a scale by the sheet's size, and moves in three axes.
_NOT_FOLLOWED = {"FR", "IR", "!ZE", "!ZM", "!ZZ"}
_LETTERING = {"LB", "CP", "PB", "UC"}  # Where these leave the pen depends on the plotter's font.

_NO_LABEL = "Labels are not drawn ({}). Export the text as lines."
_NO_LINE_TYPE = "Dashed lines are drawn solid ({})."
_NO_COMMAND = "These HPGL commands are ignored: {}."
_NO_PEN = "Lines with no pen in the holder are not drawn ({}). Choose a pen with SP1."
_NO_PAGE = "Only the first page is drawn ({}). Export each page to a file of its own."
_AS_A4 = "It scales to the plotter's sheet ({}), which is taken as A4. --size sets another size."


def read_hpgl(data: bytes, options: ArtworkOptions, paper_size: PaperSize) -> Artwork:
    """The ``Reader`` of HPGL. Each pen is a layer."""
    source = text_file.decode(data, ["latin-1"])  # PE packs numbers into single bytes.
    if not source.strip():
        raise Refusal("It is empty. Export the drawing again.")
    limits.COMMANDS.check(source.count(";"))
    limits.POINTS.check(source.count(",") / 2)
    plotter = _Plotter()
    for command in syntax.commands(source):
        try:
            plotter.obey(command)
        except Refusal as refusal:
            raise syntax.refusal_at(source, command.position, str(refusal)) from None
    return plotter.finish().artwork(_PLOTTER_UNIT, [], options, paper_size)


class _Plotter:
    """A plotter's state. Its position and its strokes are in plotter units."""

    def __init__(self) -> None:
        self._sketch = Sketch()
        self._penless = Sketch()
        self._frame = Frame()
        self._at, self._pen = 0j, 1
        self._is_down = self._is_relative = self._chords_deviate = self._page_is_done = False
        self._stroke: Subpath | None = None
        self._window: Box | None = None
        self._polygon: list[Subpath] = []
        self._in_polygon = self._is_lost = False

    def finish(self) -> Sketch:
        """All that was drawn. A cutter's file may never pick up a pen."""
        self._end_stroke()
        if self._penless.figures and self._sketch.figures:
            self._sketch.omissions.add(_NO_PEN, "after SP0")
        elif self._penless.figures:
            self._sketch.figures = self._penless.figures
        return self._sketch

    def obey(self, command: Command) -> None:
        name, numbers = command.name, command.numbers
        self._is_lost |= name in _LETTERING
        if name in _NOT_FOLLOWED:
            raise Refusal("It moves the pen or the origin, and is not followed. Export plain HPGL.")
        if name in ("PU", "PD", "PA", "PR"):
            self._plot(name, pairs(numbers))
        elif name == "PE":
            was_relative = self._is_relative
            for plain in syntax.encoded_polyline(command.text):
                self.obey(plain)
            self._is_relative = was_relative
        elif name in ("AA", "AR", "AT", "RT", "BZ", "BR"):
            self._curve(name, numbers)
        elif name in ("CI", "EA", "ER", "RA", "RR", "EW", "WG"):
            self._shape(name, numbers)
        elif name in ("PM", "EP", "FP"):
            self._use_polygon(name, numbers)
        elif name in ("LB", "BL"):
            self._sketch.omissions.add(_NO_LABEL, repr(command.text[:-1].strip()[:30]))
        elif name == "LT":
            if numbers:
                self._sketch.omissions.add(_NO_LINE_TYPE, f"LT{numbers[0]:g}")
        elif not _NO_EFFECT.fullmatch(name):
            self._set_up(name, numbers)

    def _set_up(self, name: str, numbers: list[float]) -> None:
        self._end_stroke()
        first = numbers[0] if numbers else 0
        if name == "IN":
            self._frame, self._at = Frame(), 0j
            self._is_down = self._in_polygon = self._is_lost = False
        if name in ("IN", "DF"):
            self._frame.set_scaling([])
            self._is_relative, self._chords_deviate, self._window = False, False, None
        elif name == "SP":
            self._pen = int(first)
        elif name == "IP":
            self._frame.set_corners(numbers)
        elif name == "SC":
            self._frame.set_scaling(numbers)
        elif name == "RO":
            self._frame.set_rotation(first)
        elif name == "CT":
            self._chords_deviate = first == 1
        elif name == "IW":
            corners = [self._frame.to_plotter(corner) for corner in pairs(numbers)]
            x, y = sorted(z.real for z in corners), sorted(z.imag for z in corners)
            self._window = (x[0], y[0], x[-1] - x[0], y[-1] - y[0]) if corners else None
        elif name in ("PG", "!PG", "AF", "AH"):
            self._page_is_done = bool(self._sketch.figures)
        else:
            self._sketch.omissions.add(_NO_COMMAND, name)

    @property
    def _here(self) -> complex:
        return self._frame.to_user(self._at)

    def _require_place(self) -> None:
        if self._is_lost:
            raise Refusal("It draws on from the end of a label. Export the text as lines.")

    def _plot(self, name: str, points: list[complex]) -> None:
        if name == "PU":
            self._end_stroke()
        elif name == "PD" and not self._is_down:
            self._stroke = Subpath([self._at])
        if name in ("PU", "PD"):
            self._is_down = name == "PD"
        else:
            self._is_relative = name == "PR"
        self._is_lost &= self._is_down or self._is_relative or not points
        path = Subpath([self._here])
        for point in points:
            path.line_to(path.end + point if self._is_relative else point)
        self._follow(path)

    def _curve(self, name: str, numbers: list[float]) -> None:
        """An arc about a centre or through three points, or Bézier curves."""
        path = Subpath([self._here])
        origin = path.end if name in ("AR", "RT", "BR") else 0j
        if name in ("AA", "AR"):
            x, y, degrees = _first(3, numbers)
            self._turn(path, origin + complex(x, y), degrees, numbers[3:])
        elif name in ("AT", "RT"):
            via, end = (origin + point for point in pairs(_first(4, numbers)))
            if arc := _arc_through(path.end, via, end):
                self._turn(path, *arc, numbers[4:])
            else:
                path.line_to(end)
        else:
            points = pairs(_first(6 * math.ceil(len(numbers) / 6), numbers))
            for first in range(0, len(points), 3):
                origin = path.end if name == "BR" else 0j
                path.cubic_to(*(origin + point for point in points[first : first + 3]))
        self._follow(path)

    def _shape(self, name: str, numbers: list[float]) -> None:
        """A circle, a rectangle or a wedge. The pen draws it even if it is up, and goes back."""
        self._require_place()
        here = self._here
        if name == "CI":
            path = Subpath([here + _first(1, numbers)[0]])
            self._turn(path, here, 360, numbers[1:])
        elif name in ("EW", "WG"):
            radius, start, degrees = _first(3, numbers)
            rim = here + cmath.rect(radius, math.radians(start))
            path = Subpath([here if abs(degrees) < 360 else rim])
            path.line_to(rim)
            self._turn(path, here, degrees, numbers[3:])
        else:
            corner = complex(*_first(2, numbers)) + (here if name in ("ER", "RR") else 0)
            path = Subpath([here])
            for point in (complex(corner.real, here.imag), corner, complex(here.real, corner.imag)):
                path.line_to(point)
        path.close()
        self._drop_dot()
        self._add([Subpath(self._on_plotter(path))], is_filled=name in ("RA", "RR", "WG"))

    def _turn(self, path: Subpath, centre: complex, degrees: float, chord: list[float]) -> None:
        """Add an arc. A coarse chord angle gives it straight sides: a hexagon is CI r,60."""
        sweep = math.radians(min(max(degrees, -360), 360))
        step = 0 if self._chords_deviate or not chord else min(abs(chord[0]), 180)
        if step <= _SMOOTH_CHORD:
            path.turn_about(centre, sweep)
            return
        sides = math.ceil(abs(math.degrees(sweep)) / step - 1e-9)
        for _ in range(sides):
            path.line_to(centre + (path.end - centre) * cmath.rect(1, sweep / sides))

    def _use_polygon(self, name: str, numbers: list[float]) -> None:
        """PM stores lines instead of drawing them. EP then draws their edge, and FP fills them."""
        if name != "PM":
            self._add(self._polygon, is_filled=name == "FP")
            return
        mode = numbers[0] if numbers else 0
        self._drop_dot()
        if self._stroke and self._in_polygon:
            self._stroke.close()
        self._end_stroke()
        self._polygon = self._polygon if mode else []
        self._in_polygon = mode != 2

    def _on_plotter(self, path: Subpath) -> list[complex]:
        if self._frame.scaling[4:5] != [2] and self._frame.scaling and not self._frame.has_corners:
            self._sketch.omissions.add(_AS_A4, "SC with no IP")
        return [self._frame.to_plotter(point) for point in path.controls]

    def _follow(self, path: Subpath) -> None:
        """Move along a path in the user's units, and draw if the pen is down."""
        if len(path.controls) == 1:
            return
        controls = self._on_plotter(path)
        if self._is_down:
            self._require_place()
            self._stroke = self._stroke or Subpath([self._at])
            self._stroke.controls += controls[1:]
        self._at = controls[-1]

    def _drop_dot(self) -> None:
        """A pen that is lowered only for a shape or a polygon leaves no dot of its own."""
        if self._stroke and len(self._stroke.controls) == 1:
            self._stroke = None

    def _end_stroke(self) -> None:
        stroke, self._stroke = self._stroke, None
        if stroke:
            self._add([stroke if len(stroke.controls) > 1 else Subpath([stroke.end] * 4)])

    def _add(self, subpaths: list[Subpath], is_filled: bool = False) -> None:
        if self._in_polygon:
            self._polygon += subpaths
        elif self._page_is_done:
            self._sketch.omissions.add(_NO_PAGE, "up to PG")
        else:
            figure = Figure(subpaths, f"pen {self._pen}", is_filled=is_filled, window=self._window)
            (self._sketch if self._pen else self._penless).add(figure)


def _first(count: int, numbers: list[float]) -> list[float]:
    if len(numbers) < count:
        raise Refusal(f"It needs {count} numbers, and has {len(numbers)}. Correct it.")
    return numbers[:count]


def _arc_through(start: complex, via: complex, end: complex) -> tuple[complex, float] | None:
    """The centre and the turn, degrees, of the arc through three points. None if it is straight."""
    a, b = via - start, end - start
    if not b:
        return start + a / 2, 360
    area = (a.conjugate() * b).imag
    if abs(area) <= 1e-9 * abs(a * b):
        return None
    centre = start + (abs(a) ** 2 * b - abs(b) ** 2 * a) / (2j * area)
    turn = math.degrees(cmath.phase((end - centre) / (start - centre))) % 360
    return centre, turn if area > 0 else turn - 360
