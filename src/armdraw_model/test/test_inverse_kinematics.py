from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose

from armdraw_common.errors import Refusal
from armdraw_model import load_arm, load_cell, numerical_ik, se3
from singular_poses import made_singular

KINDS = ("wrist", "elbow", "shoulder")
SINGULARITIES = [names for count in (1, 2, 3) for names in combinations(KINDS, count)]


@pytest.fixture(params=["ur5", "ur5e"])
def arm(request):
    return load_arm(request.param)


def joints(count, dof=6):
    return np.random.default_rng(3).uniform(-np.pi, np.pi, (count, dof))


def assert_solved(arm, poses):
    """Both the batch and the single call find a solution for each pose, and no wrong one."""
    batch = arm.ik_batch(poses)
    assert np.isfinite(batch).all(axis=2).any(axis=1).all()
    assert np.nanmax(np.abs(arm.fk(batch) - poses[:, None])) < 1e-8
    singles = [arm.ik(pose) for pose in poses]
    counts = [len(found) for found in singles]
    assert min(counts) > 0
    assert np.abs(arm.fk(np.vstack(singles)) - np.repeat(poses, counts, axis=0)).max() < 1e-8


def test_every_pose_gives_back_its_joints_on_their_branch(arm):
    q = joints(5000)
    batch = arm.ik_batch(arm.fk(q))
    assert_allclose(batch[np.arange(len(q)), arm.branch(q)], q, atol=1e-7)
    assert np.nanmax(np.abs(batch)) <= np.pi
    assert (np.isnan(batch).any(axis=2) == np.isnan(batch).all(axis=2)).all()
    for pose, rows in zip(arm.fk(q[:200]), batch, strict=False):
        assert_allclose(arm.ik(pose), rows[~np.isnan(rows[:, 0])], atol=1e-9)


@pytest.mark.parametrize("names", SINGULARITIES, ids="+".join)
@pytest.mark.parametrize("distance", [0, 1e-12, 1e-9, 1e-7, 1e-5])
def test_singular_and_nearly_singular_poses_are_solved(arm, names, distance):
    q = made_singular(arm, joints(300), *names)
    assert_solved(arm, arm.fk(q + distance * np.random.default_rng(4).normal(size=q.shape)))


def test_poses_of_right_angles_are_solved(arm):
    grid = np.stack(np.meshgrid(*[np.arange(-1, 3) * np.pi / 2] * 6), axis=-1)
    assert_solved(arm, arm.fk(grid.reshape(-1, 6)))


def test_solutions_that_meet_are_given_once(arm):
    for pose in arm.fk(made_singular(arm, joints(100), "elbow", "shoulder")):
        for first, second in combinations(arm.ik(pose), 2):
            assert np.abs(se3.wrap(first - second)).max() > 1e-7


def test_arbitrary_poses_get_no_wrong_solution(arm):
    poses = se3.make_pose(joints(5000, 3) / 3, se3.so3_exp(joints(5000)[:, :3]))
    batch = arm.ik_batch(poses)
    assert 0.2 < np.isnan(batch).all(axis=(1, 2)).mean() < 0.9
    assert np.nanmax(np.abs(arm.fk(batch) - poses[:, None])) < 1e-8
    assert arm.ik(se3.make_pose((2, 0, 0))).shape == (0, 6)
    assert arm.ik(se3.make_pose((0, 0, 0.5))).shape == (0, 6)
    assert arm.ik_batch(np.empty((0, 4, 4))).shape == (0, 8, 6)


def test_the_solutions_are_ssiks(arm, tmp_path):
    ssik = pytest.importorskip("ssik")
    pytest.importorskip("urchin")
    path = tmp_path / "arm.urdf"
    path.write_text(load_cell(robot=arm.name).urdf())
    peer = ssik.Manipulator.from_urdf(path, base="base_link_inertia", ee="tool0")
    for pose in arm.fk(joints(30)):
        ours = arm.ik(pose)
        theirs = np.array([found.q for found in peer.solve(pose, respect_limits=False)])
        assert len(ours) == len(theirs)
        assert np.abs(se3.wrap(ours[:, None] - theirs)).max(axis=2).min(axis=0).max() < 1e-6


@pytest.mark.parametrize(
    "pose",
    [np.eye(3), np.diag([1, 1, -1, 1]), np.diag([1.001, 1, 1, 1]), se3.make_pose((np.nan, 0, 0))],
)
def test_what_is_not_a_pose_is_refused(arm, pose):
    with pytest.raises(Refusal, match="pose"):
        arm.ik(pose)


def test_a_batch_passes_nan_through_and_refuses_a_reflection(arm):
    poses = arm.fk(joints(3))
    poses[0, 0, 0] = poses[1, 2, 3] = np.nan
    assert np.isnan(arm.ik_batch(poses)).all(axis=(1, 2)).tolist() == [True, True, False]
    poses[2, :3, 0] *= -1
    with pytest.raises(Refusal, match="right-handed"):
        arm.ik_batch(poses)


@pytest.mark.parametrize("names", [(), ("wrist",), ("shoulder",), ("elbow",)])
def test_nearest_ik_stays_where_the_arm_is(arm, names):
    for q in made_singular(arm, joints(40) * [2, 1, 1, 2, 2, 2], *names):
        assert_allclose(arm.nearest_ik(arm.fk(q), q), q, atol=1e-5)


def test_nearest_ik_keeps_within_the_limits(arm):
    q = np.array([0.1, -1.0, 1.5, -1.0, 1.0, 2 * np.pi + 0.1])
    nearest = arm.nearest_ik(arm.fk(q), q - [0, 0, 0, 0, 0, 0.2])
    assert ((arm.lower <= nearest) & (nearest <= arm.upper)).all()
    assert_allclose(arm.fk(nearest), arm.fk(q), atol=1e-12)
    with pytest.raises(Refusal, match="cannot reach"):
        arm.nearest_ik(se3.make_pose((2, 0, 0)), q)


def test_the_planar_arms():
    arm = load_arm("planar2")
    right = np.pi / 2
    assert_allclose(arm.ik(se3.make_pose((1, 0, 1))), [[0, right], [right, -right]], atol=1e-12)
    assert_allclose(arm.ik(se3.make_pose((2, 0, 0))), [[0, 0]])
    assert len(arm.ik(se3.make_pose((2.001, 0, 0)))) == 0
    assert_allclose(load_arm("pendulum").ik(se3.make_pose((0, 0, 1))), [[right]])
    assert len(load_arm("pendulum").ik(se3.make_pose((0, 0, 0.9)))) == 0


@pytest.mark.parametrize("method", ["dls", "pinv"])
@pytest.mark.parametrize("robot", ["ur5", "planar2"])
def test_numerical_ik_finds_the_closed_forms_answer(robot, method):
    arm = load_arm(robot)
    result = numerical_ik.solve(arm, arm.fk(arm.home + 0.3), arm.home, method=method)
    assert result.converged
    assert_allclose(result.q, arm.home + 0.3, atol=1e-8)
    assert len(result.errors) == result.iterations + 1 < 10


def test_each_step_removes_its_share_of_the_error(arm):
    result = numerical_ik.solve(arm, arm.fk(arm.home + 0.01), arm.home, method="pinv", step=0.25)
    assert_allclose(result.errors[1:20] / result.errors[:19], 0.75, atol=0.005)


def test_numerical_ik_fails_honestly_and_damping_ends_nearest():
    arm, beyond = load_arm("planar2"), se3.make_pose((2.2, 0, 0))
    damped = numerical_ik.solve(arm, beyond, arm.home, damping=0.5, restarts=2)
    plain = numerical_ik.solve(arm, beyond, arm.home, method="pinv")
    assert not damped.converged and not plain.converged
    assert damped.errors[-1] == pytest.approx(0.2)
    assert plain.errors[100:].max() > 0.3


def test_restarts_solve_what_one_start_does_not(arm):
    for pose in arm.fk(joints(30)):
        result = numerical_ik.solve(arm, pose, np.zeros(6), max_iterations=30, restarts=50)
        assert_allclose(arm.fk(result.q), pose, atol=1e-8)


@pytest.mark.parametrize("wrong", [{"step": 0}, {"damping": -1}, {"method": "x"}, {"tolerance": 0}])
def test_numerical_ik_refuses_bad_settings(wrong):
    arm = load_arm("ur5")
    with pytest.raises(Refusal, match=next(iter(wrong))):
        numerical_ik.solve(arm, np.eye(4), arm.home, **wrong)
