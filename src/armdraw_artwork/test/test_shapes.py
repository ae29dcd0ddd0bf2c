"""The built-in drawings."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from armdraw_artwork.shapes import SHAPES
from armdraw_common.errors import Refusal
from armdraw_trajectories.options import DrawingOptions


def shape(name, **options):
    return SHAPES[name](DrawingOptions(**options))


@pytest.mark.parametrize(
    ("name", "size", "length"),
    [
        ("batman", (138.9, 53.91), 406.55),
        ("square", (80, 80), 320),
        ("circle", (80, 80), 80 * np.pi),
    ],
)
def test_outlines_are_closed_centred_and_of_their_size(name, size, length):
    drawing = shape(name)
    (stroke,) = drawing.strokes
    np.testing.assert_array_equal(stroke[0], stroke[-1])
    np.testing.assert_allclose(2000 * stroke.max(axis=0), size, atol=0.01)
    np.testing.assert_allclose(-2000 * stroke.min(axis=0), size, atol=0.01)
    assert 1000 * drawing.pen_down_length == pytest.approx(length, abs=0.01)


def test_every_point_of_the_curve_solves_the_batman_equation():
    (stroke,) = shape("batman-curve").strokes
    x, y = 100 * np.abs(stroke[:, 0]), 100 * (stroke[:, 1] - stroke[:, 1].max()) + 3
    root = np.emath.sqrt
    tail = x / 2 - (3 * 33**0.5 - 7) / 112 * x**2 - 3 + root(1 - (abs(x - 2) - 1) ** 2)
    shoulder = 6 * 10**0.5 / 7 + 1.5 - x / 2 - 6 * 10**0.5 / 14 * root(4 - (x - 1) ** 2)
    factors = [(x / 7) ** 2 + (y / 3) ** 2 - 1, tail - y, shoulder - y, 3 * x + 0.75 - y]
    assert np.abs(factors).min(axis=0).max() < 1e-6
    assert np.linalg.norm(np.diff(stroke, axis=0), axis=1).max() == pytest.approx(0.0204, abs=0.001)
    np.testing.assert_array_equal(stroke[0], stroke[-1])


def test_place_and_draw_goes_over_down_and_over():
    drawing = shape("place-and-draw", start_pose=" −40, 20, 5,0,0", target_pose="20,-10,10,-20,30")
    np.testing.assert_allclose(
        1000 * drawing.strokes[0], [[-40, 20], [-10, 20], [-10, -10], [20, -10]]
    )
    expected = Rotation.from_euler("xyz", [[5, 0, 0], [10, -20, 30]], degrees=True)
    np.testing.assert_allclose(drawing.rotations, expected.as_rotvec(), atol=1e-12)


def test_the_pen_turns_the_short_way_round():
    drawing = shape("place-and-draw", start_pose="0,0,0,0,170", target_pose="9,9,0,0,-170")
    np.testing.assert_allclose(np.degrees(drawing.rotations[:, 2]), [170, 190])


@pytest.mark.parametrize(
    ("pose", "cause"),
    [
        ("1,2,3", "six numbers"),
        ("1,5,2,5,0,0,0", "six numbers"),
        ("1;2;0;0;0", "six numbers"),
        ("1,2,0,0,nan", "six numbers"),
        ("1,2,5000,0,0,0", "in mm"),
        ("1,2,120,0,0", "points at the paper"),
        ("-50,30,0,0,90", "same place"),
    ],
)
def test_a_bad_pose_is_refused_by_its_option(pose, cause):
    with pytest.raises(Refusal, match=f"--target-pose.*{cause}"):
        shape("place-and-draw", target_pose=pose)
