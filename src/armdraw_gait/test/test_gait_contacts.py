"""Which of a plate's readings are this foot's, and which steps have no known moments."""

import numpy as np
import pytest

from armdraw_common.errors import Refusal

FIRST, SECOND = slice(28, 94), slice(138, 204)  # The frames of the two stances.


def ankle(analysis):
    return analysis.joints["ankle"].moment


def test_an_empty_plates_noise_does_not_load_the_swinging_leg(walk, solve):
    markers, forces = walk
    expected, random = ankle(solve(markers, forces)), np.random.default_rng(0)
    empty, noise = forces["fy"] == 0, random.uniform(-10, 45, len(forces["fy"]))
    forces["fy"][empty], forces["cop_x"][empty] = noise[empty], 3.0
    far = {"fx2": 0 * noise, "fy2": noise, "cop_x2": 0 * noise - 1}
    analysis = solve(markers, forces | far)
    assert np.abs(ankle(analysis) - expected).max() < 4
    assert np.array_equal(ankle(analysis)[100:132], expected[100:132])


def test_the_other_foots_turn_on_the_plate_is_not_this_foots(walk, solve, assert_as_example):
    markers, forces = walk
    other = (forces["time_s"] > 1.05) & (forces["time_s"] < 1.28)
    forces["fy"][other], forces["cop_x"][other] = 700, markers["hip_x"][117] + 0.3
    assert_as_example(solve(markers, forces))


def beside(forces):
    forces["fx"][1200:] = forces["fy"][1200:] = 0


def heel_only(forces):
    forces["fx"][1600:] = forces["fy"][1600:] = 0


def edge_only(forces):
    forces["fy"][1200:] *= 0.4


def joined_by_the_other_foot(forces):
    forces["fy"][1930:2200] += 600
    forces["cop_x"][1930:2200] = forces["cop_x"][1930] + 0.4


@pytest.mark.parametrize("belt", [0, 1.2], ids=["floor", "treadmill"])
@pytest.mark.parametrize("spoil", [beside, heel_only, edge_only, joined_by_the_other_foot])
def test_a_step_that_was_not_measured_is_left_out(walk, solve, spoil, belt):
    for columns in walk:
        for name in (name for name in columns if name.endswith("_x")):
            columns[name] -= belt * columns["time_s"]
    expected = solve(*walk)
    assert expected.notices == ()
    spoil(walk[1])
    analysis = solve(*walk)
    for name, column in analysis.columns().items():
        if not name.endswith(("angle", "_s")):
            assert np.isnan(column[SECOND]).all(), name
    assert np.isfinite(analysis.joints["knee"].angle).all()
    np.testing.assert_allclose(ankle(analysis)[:125], ankle(expected)[:125])
    assert analysis.peaks()[1].moment == pytest.approx(-ankle(expected)[FIRST].min())
    assert "left out" in analysis.notices[0]


def test_a_trial_with_no_measured_frame_is_refused(walk, solve):
    beside(walk[1])
    with pytest.raises(Refusal, match="not wholly and alone on the plates"):
        solve(*walk, start=1.5, end=1.9)


@pytest.mark.parametrize("degrees", [25, -40, 130])
def test_a_walk_across_the_labs_axes_is_seen_from_its_side(walk, solve, assert_as_example, degrees):
    for columns in walk:
        for name in [name for name in columns if name.endswith("x")]:
            turned = columns[name] * np.exp(1j * np.radians(degrees))
            columns[name], columns[name[:-1] + "z"] = turned.real, turned.imag
    assert_as_example(solve(*walk))


def test_a_leg_that_faces_away_from_forward_is_refused(walk, solve):
    with pytest.raises(Refusal, match="points away from -x"):
        solve(*walk, forward="-x")
