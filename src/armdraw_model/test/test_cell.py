"""The cell's kinematics and clearances, on nominal and calibrated geometry."""

from dataclasses import replace

import coal
import numpy as np
import pinocchio as pin
import pytest
from numpy.testing import assert_allclose

from armdraw_common.errors import Refusal
from armdraw_model import load_cell, se3
from armdraw_model.cell import Box, Safety
from armdraw_model.clearance import clearances, segment_distance
from armdraw_model.robots import UR_ROBOTS
from armdraw_model.singularity import margins


def calibrated(cell):
    errors = se3.exp(np.random.default_rng(5).normal(0, 0.002, (6, 6)))
    return replace(cell, arm=cell.arm.calibrated(cell.arm.origins @ errors, "the test"))


@pytest.fixture(params=["ur5", "ur5e", "calibrated", "planar2"])
def cell(request):
    if request.param == "calibrated":
        return calibrated(load_cell(paper="A3"))
    return load_cell(robot=request.param, paper="A3")


def test_all_of_a3_is_well_within_reach(cell):
    x, y = np.meshgrid(np.linspace(-0.21, 0.21, 15), np.linspace(-0.1485, 0.1485, 11))
    poses = cell.upright_poses(np.column_stack([x.ravel(), y.ravel(), 0 * x.ravel()]))
    q = cell.joints_for(poses, cell.arm.home)
    assert_allclose(cell.pen_pose(q)[:, :3, 3], poses[:, :3, 3], atol=1e-10)
    assert np.abs(q - cell.arm.home).max() < 0.8
    assert all(margin.min() > 0.5 for margin in margins(cell.arm, q).values())
    assert all(gap.min() > 0.02 for gap in clearances(cell, q).values())


@pytest.mark.parametrize("robot", UR_ROBOTS)
def test_home_holds_the_pen_upright_over_the_centre(robot):
    cell = load_cell(robot=robot)
    assert_allclose(cell.pen_pose(cell.arm.home), cell.upright_poses([0, 0, 0.08]), atol=2e-4)


def test_joints_stay_continuous_through_whole_turns_chunks_and_gaps():
    cell = load_cell()
    spin = np.linspace(0, 15, 5000)
    positions = np.zeros((5000, 3))
    positions[2040:2060, 0] = 3.0
    seed = cell.arm.home + np.array([2 * np.pi, 0, 0, 0, 0, 0])
    q = cell.joints_for(cell.upright_poses(positions, spin[:, None] * [0, 0, 1]), seed)
    reached = positions[:, 0] == 0
    assert np.isnan(q[~reached]).all()
    assert_allclose(q[reached, 5], seed[5] - spin[reached], atol=1e-3)
    assert_allclose(q[reached, 0], seed[0], atol=1e-3)


@pytest.mark.parametrize("geometry", [lambda cell: cell, calibrated])
def test_joints_keep_the_seeds_branch(geometry):
    cell = geometry(load_cell())
    seeds = cell.arm.ik(cell.arm.fk(cell.arm.home))
    poses = cell.upright_poses([[0, 0, 0.08], [0.05, 0.05, 0]])
    assert sorted(cell.arm.branch(seeds)) == list(range(8))
    for seed in seeds:
        q = cell.joints_for(poses, seed)
        assert np.abs(q - seed).max() < 0.5
        assert_allclose(cell.pen_pose(q), poses, atol=1e-10)


def test_joint_rates_match_finite_differences(cell):
    velocity, turning = np.array([[0.1, -0.2, 0.05]]), np.array([[0.3, 0.1, -0.2]])
    times = np.array([[-1e-4], [0], [1e-4]])
    poses = cell.upright_poses([0.1, 0, 0] + times * velocity, times * turning)
    q = cell.joints_for(poses, cell.arm.home)
    assert_allclose(cell.joint_rates(q[1:2], velocity, turning)[0], (q[2] - q[0]) / 2e-4, atol=1e-6)


def test_joint_rates_survive_singular_and_unreached_samples():
    cell = load_cell(robot="planar2")
    rates = cell.joint_rates(np.array([[0, 0], [np.nan, np.nan]]), np.array([[0, 1.0, 0]] * 2))
    assert_allclose(rates, [[0.4, 0.2], [np.nan, np.nan]])


def test_a_calibrated_arm_is_solved_nearly_everywhere_and_never_wrongly():
    arm = calibrated(load_cell()).arm
    poses = arm.fk(np.random.default_rng(6).uniform(-np.pi, np.pi, (1000, 6)))
    batch = arm.ik_batch(poses)
    assert np.nanmax(np.abs(arm.fk(batch) - poses[:, None])) < 1e-10
    assert np.isfinite(batch).all(axis=2).any(axis=1).mean() > 0.995


def test_calibration_passes_through_the_urdf():
    measured, nominal = calibrated(load_cell()), load_cell()
    described = nominal.with_description(measured.urdf())
    assert not described.nominal
    assert_allclose(described.arm.origins, measured.arm.origins, atol=1e-14)
    model = pin.buildModelFromXML(measured.urdf())
    data = model.createData()
    pin.framesForwardKinematics(model, data, nominal.arm.home)
    paper, pen = (data.oMf[model.getFrameId(name)] for name in ("paper", "pen_tip"))
    assert_allclose(paper.actInv(pen).homogeneous, described.pen_pose(nominal.arm.home), atol=1e-13)


def test_ur_descriptions_rounding_and_half_turns_are_still_nominal():
    cell = load_cell()
    written = 'rpy="1.570796326589793 3.141592653589793 3.141592653589793"'
    urdf = cell.urdf().replace('rpy="-1.5707963267948966 0 0"', written)
    assert written in urdf
    assert cell.with_description(urdf).nominal


@pytest.mark.parametrize(
    ("robot", "cause"),
    [("ur5e", "not describe a ur5"), ("planar2", "no shoulder_pan"), ("", "URDF")],
)
def test_another_robots_description_is_refused(robot, cause):
    with pytest.raises(Refusal, match=cause):
        load_cell().with_description(load_cell(robot=robot).urdf() if robot else "<robot")


@pytest.mark.parametrize(
    ("name", "size"),
    [("a3", (0.42, 0.297)), ("Letter", (0.2794, 0.2159)), ("100 X 50.5mm", (0.1, 0.0505))],
)
def test_paper_sizes(name, size):
    assert load_cell(paper=name).paper_size == pytest.approx(size)


@pytest.mark.parametrize("name", ["A9", "0.2x0.3", "-100x100", "100", "9000x100", "nanxinf"])
def test_bad_paper_sizes_are_refused(name):
    with pytest.raises(Refusal, match="210x297"):
        load_cell(paper=name)


def test_segment_distance_matches_a_dense_search():
    ends = np.random.default_rng(7).normal(size=(4, 3, 40))
    ends[3, :, :10] = ends[2, :, :10] + 0.7 * (ends[1] - ends[0])[:, :10]  # parallel
    t = np.linspace(0, 1, 150)[:, None, None]
    first, second = ends[0] + t * (ends[1] - ends[0]), ends[2] + t * (ends[3] - ends[2])
    searched = np.linalg.norm(first[:, None] - second, axis=2).min(axis=(0, 1))
    excess = searched - segment_distance(ends[:2], ends[2:])
    assert excess.min() > -1e-12 and excess.max() < 5e-3


def test_the_gap_to_a_box_is_coals_less_a_small_allowance():
    box = Box("lamp", np.array([-0.6, 0.1, 0.0]), np.array([-0.2, 0.4, 0.5]))
    cell = replace(load_cell(), safety=Safety(keep_out=(box,)))
    q = np.random.default_rng(8).uniform(-np.pi, np.pi, (200, 6))
    gaps = clearances(cell, q)["the forearm and the keep-out box 'lamp'"]
    [forearm] = [capsule for capsule in cell.arm.capsules if capsule.name == "forearm"]
    middle, length = np.add(forearm.start, forearm.end) / 2, forearm.end[0] - forearm.start[0]
    along_forearm = se3.make_pose(middle, se3.from_rpy((0, np.pi / 2, 0)))
    centre = coal.Transform3s(np.eye(3), (box.lower + box.upper) / 2)
    for frame, gap in zip(cell.arm.chain.link_frames(q)[2].T, gaps, strict=True):
        pose = frame @ along_forearm
        exact = coal.distance(
            *(coal.Capsule(forearm.radius, length), coal.Transform3s(pose[:, :3], pose[:, 3])),
            *(coal.Box(box.upper - box.lower), centre),
            *(coal.DistanceRequest(), coal.DistanceResult()),
        )
        assert gap < 0 if exact < 0 else exact - 0.0016 < gap < exact + 1e-6
    assert gaps.min() < 0


@pytest.mark.parametrize(
    ("q", "touching"),
    [
        ([0, 0.3, 0, 0, 0, 0], "the forearm and the table"),
        ([0, -1.57, 2.9, -1.57, -1.57, 0], "the wrist and the upper arm"),
        ([0, -1.57, 3.1, 0, 0, 0], "the forearm and the base"),
        ([-0.22, -0.95, 2.0, -2.6, -1.57, 0], "the pen and the paper"),
    ],
)
def test_collisions_are_named(q, touching):
    assert clearances(load_cell(), q)[touching] < 0
