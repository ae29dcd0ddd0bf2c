"""The two streaming laws, closed round an arm that does just as it is told."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from armdraw_common.errors import RunFailure
from armdraw_model import load_cell, se3
from armdraw_schemes.commanding.stream import Stream
from armdraw_schemes.laws.cartesian_law import limit_step, pose_error
from armdraw_schemes.laws.jacobian_transpose import JacobianTranspose
from armdraw_schemes.laws.resolved_rate import ResolvedRate
from armdraw_schemes.planning.joint_plan import make_plan


def tracking_error(cell, law, path):
    """Return the tip's largest distance from where it should be at that time, mm."""
    stream, q = Stream(cell, law, make_plan(cell, path, cell.arm.home)), cell.arm.home
    times, joints = [], []
    while stream.time < path.duration:
        q = stream.command(q, 1 / cell.arm.rate_hz, 1.0)
        if stream.time > 0:
            times.append(stream.time)
            joints.append(q)
    misses = cell.pen_pose(np.array(joints))[:, :3, 3] - path.position.sample(times)[0]
    return 1000 * np.linalg.norm(misses, axis=1).max()


@pytest.mark.parametrize(("law", "bound"), [(ResolvedRate, 0.1), (JacobianTranspose, 0.15)])
@pytest.mark.parametrize("robot", ["ur5", "ur5e", "planar2"])
def test_the_laws_follow_strokes_across_the_sheet(path_of, robot, law, bound):
    """The bounds are the schemes' own, less the plan's tolerance of 0.05 mm."""
    cell = load_cell(robot=robot)
    stroke = [(-0.13, -0.09), (-0.1, 0.09), (0.0, 0.08)] if robot != "ur5e" else [(0, 0), (0.02, 0)]
    assert tracking_error(cell, law(cell), path_of(stroke, cell)) < bound


@pytest.mark.parametrize("law", [ResolvedRate, JacobianTranspose])
def test_the_laws_turn_the_pen(cell, path_of, law):
    assert tracking_error(cell, law(cell), path_of("place-and-draw")) < 0.1


def test_the_transpose_never_inverts_or_solves(cell, monkeypatch):
    target = cell.pen_pose(cell.arm.home + 0.001)
    for name in ("inv", "pinv", "solve", "svd", "lstsq", "cholesky", "qr"):
        monkeypatch.delattr(np.linalg, name)
    one, many = (
        JacobianTranspose(cell, steps).command(cell.arm.home, cell.arm.home, target, target, 0.008)
        for steps in (1, 400)
    )
    assert many == pytest.approx(cell.arm.home + 0.001, abs=1e-5)
    assert np.abs(one - many).max() > 1e-4


def test_resolved_rate_is_exact_away_from_a_singularity_and_bounded_at_one(cell):
    law, twist = ResolvedRate(cell), np.arange(1.0, 7.0)
    regular = cell.pen_jacobian(cell.arm.home)
    assert law.invert(regular, twist) == pytest.approx(np.linalg.solve(regular, twist))
    for elbow in (0.0, 1e-6, 1e-3, 0.05):
        singular = cell.pen_jacobian(np.array([0, -1, elbow, -1, -1, 0]))
        assert np.linalg.norm(law.invert(singular, twist)) <= np.linalg.norm(twist) / 0.02


@pytest.mark.parametrize("angle", [0, 1e-9, 1e-3, 1.5, 1.6, 3.1])
def test_the_pose_error_is_the_move_to_the_target(angle):
    random = np.random.default_rng(1)
    pose, move, axis = se3.exp(random.normal(size=6)), *random.normal(size=(2, 3))
    turn = angle * axis / np.linalg.norm(axis)
    target = pose @ se3.make_pose(move, Rotation.from_rotvec(turn).as_matrix())
    assert pose_error(pose, target) == pytest.approx([*move, *turn], abs=1e-12)


def test_a_step_is_shortened_as_a_whole():
    assert limit_step(np.array([4.0, -1.0]), np.ones(2)) == pytest.approx([1, -0.25])


def test_a_late_node_makes_no_jump_and_zero_scaling_holds(cell, path_of):
    stream = Stream(cell, ResolvedRate(cell), make_plan(cell, path_of("square"), cell.arm.home))
    start = stream.time
    q = stream.command(cell.arm.home, 5.0, 1.0)
    assert stream.time - start == pytest.approx(0.016)
    assert stream.command(q, 0.008, 0.0) is q
    assert stream.time - start == pytest.approx(0.016)


def test_a_growing_error_stops_the_stream(cell, path_of):
    stream = Stream(cell, ResolvedRate(cell), make_plan(cell, path_of("square"), cell.arm.home))
    q = cell.arm.home
    while stream.time < 0:
        q = stream.command(q, 0.008, 1.0)
    with pytest.raises(RunFailure, match="error grew"):
        for _ in range(1000):
            stream.command(q, 0.008, 1.0)


@pytest.mark.parametrize("law", [ResolvedRate, JacobianTranspose])
def test_a_command_that_is_still_on_its_way_is_not_taken_for_an_error(cell, path_of, law):
    path = path_of("square")
    stream = Stream(cell, law(cell), make_plan(cell, path, cell.arm.home))
    sent, times = [cell.arm.home] * 2, []
    while stream.time < path.duration:
        sent.append(stream.command(sent[-2], 1 / cell.arm.rate_hz, 1.0))
        times.append(stream.time)
    drawn = np.array(times) > 0
    tips = cell.pen_pose(np.array(sent[2:])[drawn])[:, :3, 3]
    misses = np.linalg.norm(tips - path.position.sample(np.array(times)[drawn])[0], axis=1)
    assert 1000 * misses.max() < 0.1


@pytest.mark.parametrize("lag", [0.01, 0.06])
def test_a_lagging_arm_is_not_driven_into_the_paper(cell, path_of, lag):
    path, period = path_of("square"), 1 / cell.arm.rate_hz
    stream = Stream(cell, ResolvedRate(cell), make_plan(cell, path, cell.arm.home))
    sent, joints = [cell.arm.home], [cell.arm.home]
    while stream.time < path.duration:
        sent.append(stream.command(joints[-1], period, 1.0))
        joints.append(sent[-2] + (joints[-1] - sent[-2]) * np.exp(-period / lag))
    assert -1e-4 < cell.pen_pose(np.array(joints))[:, 2, 3].min() < 1e-4


def test_a_delay_that_changes_after_it_was_learned_is_not_taken_for_an_error(cell, path_of):
    """So it does on a real computer. Feedback must leave the commands on the plan."""
    path, period = path_of("batman"), 1 / cell.arm.rate_hz
    stream = Stream(cell, ResolvedRate(cell), make_plan(cell, path, cell.arm.home))
    sent, q, times = [cell.arm.home], cell.arm.home, []
    while stream.time < 4.0:
        sent.append(stream.command(q, period, 1.0))
        arrived = sent[-3 if stream.time > 0.3 else -2]
        q = arrived + (q - arrived) * np.exp(-period / 0.016)
        times.append(stream.time)
    tips = cell.pen_pose(np.array(sent[1:]))[:, :3, 3]
    misses = np.linalg.norm(tips - path.position.sample(times)[0], axis=1)[np.array(times) > 0.5]
    assert misses.max() < 1e-4
