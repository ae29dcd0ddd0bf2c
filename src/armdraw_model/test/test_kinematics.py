"""Forward kinematics, Jacobians and the URDF, against Pinocchio, MuJoCo and published figures."""

from xml.etree import ElementTree

import mujoco
import numpy as np
import pinocchio as pin
import pytest
from numpy.testing import assert_allclose

from armdraw_common.errors import Refusal
from armdraw_model import load_arm, load_cell, se3
from armdraw_model.catalog import robot_names
from armdraw_model.description import make_urdf
from armdraw_model.singularity import margins
from singular_poses import made_singular


def joints(arm, count=10):
    return np.random.default_rng(2).uniform(-np.pi, np.pi, (count, arm.dof))


@pytest.mark.parametrize("robot", robot_names())
def test_poses_jacobians_and_limits_match_pinocchio_on_the_urdf(robot):
    cell = load_cell(robot=robot)
    arm, model = cell.arm, pin.buildModelFromXML(cell.urdf())
    data = model.createData()
    base, tool, pen, paper = map(model.getFrameId, ("base", "tool0", "pen_tip", "paper"))
    assert tuple(model.names[1:]) == arm.joint_names
    limits = np.clip([arm.lower, arm.upper], -2e6 * np.pi, 2e6 * np.pi)
    assert_allclose([model.lowerPositionLimit, model.upperPositionLimit], limits)
    assert_allclose(model.velocityLimit, arm.max_velocity)
    assert_allclose(model.effortLimit, np.minimum(arm.max_torque, 1e9))
    batch = joints(arm, 4)
    for i, q in enumerate(batch):
        pin.framesForwardKinematics(model, data, q)
        frames = [frame.copy() for frame in data.oMf]
        in_world = pin.computeFrameJacobian(model, data, q, tool, pin.WORLD)
        expected = {
            arm.fk: frames[base].actInv(frames[tool]).homogeneous,
            arm.fk_poe: frames[base].actInv(frames[tool]).homogeneous,
            arm.body_jacobian: pin.computeFrameJacobian(model, data, q, tool, pin.LOCAL),
            arm.space_jacobian: frames[base].inverse().action @ in_world,
            cell.pen_pose: frames[paper].actInv(frames[pen]).homogeneous,
            cell.pen_jacobian: pin.computeFrameJacobian(model, data, q, pen, pin.LOCAL),
        }
        for method, value in expected.items():
            assert_allclose(method(q).ravel(), value.ravel(), atol=1e-13)
            assert_allclose(method(batch)[i].ravel(), value.ravel(), atol=1e-13)


@pytest.mark.parametrize(
    ("robot", "at_zero", "moving_mass"),
    [("ur5", (-0.81725, -0.19145, -0.005491), 17.0489), ("ur5e", (-0.8172, -0.2329, 0.0628), 17.7)],
)
def test_the_makers_figures(robot, at_zero, moving_mass):
    arm = load_arm(robot)
    assert_allclose(arm.fk(np.zeros(6))[:3, 3], at_zero, atol=1e-12)
    assert_allclose(arm.fk_dh(joints(arm)), arm.fk(joints(arm)), atol=1e-14)
    model = pin.buildModelFromXML(load_cell(robot=robot).urdf())
    assert pin.computeTotalMass(model) == pytest.approx(moving_mass + 0.02)


def test_body_jacobian_matches_finite_differences():
    arm = load_arm("ur5")
    q, steps = joints(arm)[0], 1e-6 * np.eye(6)
    differences = se3.log(se3.inverse(arm.fk(q - steps)) @ arm.fk(q + steps)).T / 2e-6
    assert_allclose(arm.body_jacobian(q), differences, atol=1e-8)


def test_manipulability_has_its_closed_form():
    planar, ur = load_arm("planar2"), load_arm("ur5")
    assert_allclose(planar.manipulability(joints(planar)), np.abs(np.sin(joints(planar)[:, 1])))
    q = joints(ur)
    determinant = 0.425 * 0.39225 * np.sin(q[:, 2]) * np.sin(q[:, 4]) * ur.wrist_centre(q)[0]
    assert_allclose(ur.manipulability(q), np.abs(determinant))


@pytest.mark.parametrize(("name", "joint"), [("wrist", 4), ("elbow", 2), ("shoulder", 1)])
def test_a_margin_is_the_angle_to_a_loss_of_rank(name, joint):
    arm = load_arm("ur5e")
    q = made_singular(arm, [0.3, -1.2, 0.9, 0.4, 1.0, 0.2], name)
    assert np.linalg.svd(arm.body_jacobian(q), compute_uv=False)[-1] < 1e-14
    q[joint] += 0.02
    found = margins(arm, q)
    assert found.pop(name) == pytest.approx(0.02, rel=1e-3)
    assert min(found.values()) > 0.05


@pytest.mark.parametrize("robot", robot_names())
def test_mujoco_loads_the_urdf_and_ros2_control_lists_its_joints(robot):
    cell = load_cell(robot=robot)
    assert mujoco.MjModel.from_xml_string(cell.urdf()).nq == cell.arm.dof
    controlled = ElementTree.fromstring(cell.urdf()).findall("ros2_control/joint")
    assert tuple(joint.get("name") for joint in controlled) == cell.arm.joint_names


@pytest.mark.parametrize("robot", robot_names())
def test_mujoco_and_pinocchio_read_the_same_masses(robot):
    urdf, q = load_cell(robot=robot).urdf(), load_arm(robot).home
    plant, model = mujoco.MjModel.from_xml_string(urdf), pin.buildModelFromXML(urdf)
    data = mujoco.MjData(plant)
    data.qpos = q
    mujoco.mj_forward(plant, data)
    gravity = pin.computeGeneralizedGravity(model, model.createData(), q)
    assert_allclose(data.qfrc_bias, gravity, atol=1e-9)


def test_planar2_has_the_textbook_dynamics():
    model = pin.buildModelFromXML(make_urdf("planar2"))
    q = np.array([0.4, 0.9])
    outer = 9.81 * 0.5 * np.cos(q.sum())
    gravity = pin.computeGeneralizedGravity(model, model.createData(), q)
    assert_allclose(gravity, [9.81 * 1.5 * np.cos(q[0]) + outer, outer])
    mass = pin.crba(model, model.createData(), q)
    assert_allclose(mass[0], [1.7 + np.cos(q[1]), 0.35 + 0.5 * np.cos(q[1])])


@pytest.mark.parametrize("theta", [(2, 0.5, 3), (0.01, 0, 50), (7, 2, 0), (1e-3, 1e-5, -4)])
def test_the_pendulum_obeys_any_parameters(theta):
    urdf = make_urdf("pendulum", theta1=theta[0], theta2=theta[1], theta3=theta[2])
    model = mujoco.MjModel.from_xml_string(urdf)
    model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONTACT
    data = mujoco.MjData(model)
    data.qpos, data.qvel, data.qacc = 0.7, -1.5, 2.0
    mujoco.mj_inverse(model, data)
    assert data.qfrc_inverse[0] == pytest.approx(np.dot(theta, (2.0, -1.5, np.cos(0.7))))


@pytest.mark.parametrize("wrong", [{"theta1": 0}, {"theta2": -1}, {"theta3": np.nan}, {"mass": 1}])
def test_impossible_pendulums_are_refused(wrong):
    with pytest.raises(Refusal, match=next(iter(wrong))):
        make_urdf("pendulum", **wrong)


def test_meshes_are_used_only_when_asked_for_and_installed(tmp_path, monkeypatch):
    cell = load_cell(robot="ur5e")
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path))
    assert "<mesh" not in cell.urdf(meshes=True)
    (tmp_path / "share/ur_description/meshes").mkdir(parents=True)
    assert cell.urdf(meshes=True).count("package://ur_description/meshes/ur5e/visual/") == 7
    assert "<mesh" not in cell.urdf()
