"""The built-in drawings, each at its own size about the paper's origin."""

from collections.abc import Callable
from importlib.resources import files

import numpy as np

from armdraw_artwork.drawing import Drawing
from armdraw_artwork.options import ArtworkOptions
from armdraw_common.arrays import Array
from armdraw_common.errors import Refusal

SIDE = 0.08
"""The square's side and the circle's diameter, m."""

PEN = "black"

POSES = {"start_pose": "-50,30,0,0,0", "target_pose": "50,-30,10,0,30"}
"""Of place-and-draw, where no pose is given or taught."""

HIGHEST_POSE = 1.0
"""How far from the paper a pose may be, m."""


def batman(options: ArtworkOptions) -> Drawing:
    """The logo as 70 points: Seyi R. Afolayan's, from a UR5 project at Johns Hopkins University."""
    table = (files("armdraw_artwork") / "data/batman.csv").read_text(encoding="utf-8")
    centimetres = np.loadtxt(table.splitlines(), delimiter=",", skiprows=1)
    return _centred(centimetres / 100)


def batman_curve(options: ArtworkOptions) -> Drawing:
    """The piecewise Batman equation, with a centimetre as its unit: 140 mm wide."""
    head = np.array([[0.5, 2.25], [0.75, 3.0]])

    # Each arc is swept by an angle, which keeps the points close where its tangent is upright.
    angle = np.linspace(0, np.pi / 2, 60, endpoint=False)
    x = 1 + 2 * np.sin(angle)
    shoulder = np.column_stack([x, 6 * np.sqrt(10) / 7 * (1 - np.cos(angle)) + 1.5 - x / 2])

    angle = np.linspace(np.arccos(3 / 7), -np.arccos(4 / 7), 160, endpoint=False)
    wing = np.column_stack([7 * np.cos(angle), 3 * np.sin(angle)])

    angle = np.linspace(0, np.pi, 90, endpoint=False)
    x = np.concatenate([3 + np.cos(angle), 1 + np.cos(angle), [0]])
    scallops = np.concatenate([np.sin(angle), np.sin(angle), [0]])
    tail = np.column_stack([x, x / 2 - (3 * np.sqrt(33) - 7) / 112 * x**2 - 3 + scallops])

    right = np.concatenate([head, shoulder, wing, tail])
    left = right[-2::-1] * [-1, 1]
    return _centred(np.concatenate([right, left, right[:1]]) / 100)


def square(options: ArtworkOptions) -> Drawing:
    """A square, anticlockwise from its lower left corner."""
    return _centred(SIDE * np.array([[0.0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]))


def circle(options: ArtworkOptions) -> Drawing:
    """A circle, anticlockwise from its rightmost point, with a point every degree."""
    angle = np.radians(np.arange(361) % 360)
    return _centred(SIDE / 2 * np.column_stack([np.cos(angle), np.sin(angle)]))


def place_and_draw(options: ArtworkOptions) -> Drawing:
    """Three lines (over, down, over) from the start pose to the target pose, turning on the way."""
    start, first = _read_pose(options.start_pose or POSES["start_pose"], "--start-pose")
    target, last = _read_pose(options.target_pose or POSES["target_pose"], "--target-pose")
    if np.linalg.norm(target - start) < 0.001:
        raise Refusal(
            "--start-pose and --target-pose are at the same place, so there is nothing to draw. "
            "Put them at least 1 mm apart."
        )
    # One orientation has two rotation vectors, about opposite axes. The nearer is the shorter turn.
    angle = np.linalg.norm(last)
    if angle > 0:
        last = min(last, last * (1 - 2 * np.pi / angle), key=lambda r: np.linalg.norm(r - first))
    middle = (start[0] + target[0]) / 2
    stroke = np.array([start[:2], [middle, start[1]], [middle, target[1]], target[:2]])
    heights = np.array([start[2], target[2]]) if start[2] or target[2] else None
    return Drawing([stroke], [PEN], rotations=np.array([first, last]), heights=heights)


SHAPES: dict[str, Callable[[ArtworkOptions], Drawing]] = {
    "batman": batman,
    "batman-curve": batman_curve,
    "square": square,
    "circle": circle,
    "place-and-draw": place_and_draw,
}


def _centred(stroke: Array) -> Drawing:
    return Drawing([stroke - (stroke.min(axis=0) + stroke.max(axis=0)) / 2], [PEN])


def _read_pose(text: str, option: str) -> tuple[Array, Array]:
    """Read X,Y,Z,ROLL,PITCH,YAW (mm, degrees) as a place (3,), m, and a rotation vector (3,), rad.

    Z may be left out. The pen turns from upright about the paper's x, then its y, then its z.
    """
    from scipy.spatial.transform import Rotation  # The other shapes start without SciPy.

    malformed = Refusal(
        f"{option} is {text!r}, which is not five or six numbers with commas between them. Give "
        "X,Y,Z,ROLL,PITCH,YAW in mm and degrees, with a point for decimals: 50,-30.5,0,10,0,30."
    )
    try:
        numbers = np.array([float(part) for part in text.replace("−", "-").split(",")])
    except ValueError:
        raise malformed from None
    if len(numbers) not in (5, 6) or not np.isfinite(numbers).all():
        raise malformed
    place = np.append(numbers[:-3], 0.0)[:3] / 1000
    rotation = Rotation.from_euler("xyz", numbers[-3:] % 360, degrees=True)
    if abs(place[2]) > HIGHEST_POSE:
        raise Refusal(f"{option} {text} is over {HIGHEST_POSE:g} m from the paper. Give Z in mm.")
    if rotation.as_matrix()[2, 2] < 1e-9 and place[2] <= 0:
        raise Refusal(
            f"{option} {text} tilts the pen so far that it no longer points at the paper. "
            "Keep ROLL and PITCH between -90 and 90 degrees."
        )
    return place, rotation.as_rotvec()
