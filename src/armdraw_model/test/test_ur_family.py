"""What must hold on every UR."""

import csv
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import xacro
from numpy.testing import assert_allclose

from armdraw_model import load_arm, load_cell, se3
from armdraw_model.clearance import clearances
from armdraw_model.description import installed_file, make_urdf, meshes_installed
from armdraw_model.dynamics import Dynamics
from armdraw_model.resources import package_file
from armdraw_model.robots import UR_ROBOTS, ur_family
from armdraw_model.singularity import margins
from singular_poses import made_singular

SHARED = Path(__file__).resolve().parents[4] / "shared"


@pytest.fixture(params=UR_ROBOTS)
def cell(request):
    return load_cell(robot=request.param)


def over_the_sheet(cell):
    places = [[x, y, 0] for x in np.linspace(-0.5, 0.5, 5) for y in (-0.5, 0, 0.5)]
    poses = cell.upright_poses(np.multiply(places, [*cell.paper_size, 0]))
    return cell.joints_for(poses, cell.arm.home)


def test_the_catalog_and_the_table_list_the_same_models():
    assert tuple(ur_family()) == UR_ROBOTS


def test_the_figures_are_the_makers():
    table = SHARED / "data/ur-family.csv"
    if not table.exists():
        pytest.skip("../shared/data/ur-family.csv is absent")
    rows = list(csv.reader(table.read_text().splitlines()))[1:]
    assert tuple(row[0] for row in rows) == UR_ROBOTS
    for name, *figures in rows:
        arm = load_arm(name)
        ours = [arm.rate_hz, *arm.lengths, *np.degrees(arm.max_velocity), *arm.max_torque]
        assert_allclose(ours, np.array(figures, float), err_msg=name)
        assert np.isinf(arm.upper[5]) == (name in ("ur3", "ur3e"))


def test_xacro_alone_gives_the_same_description():
    file = str(package_file("armdraw_description", "urdf/ur.urdf.xacro"))
    for robot, given in (("ur5", {}), ("ur20", {"robot": "ur20"})):
        alone = xacro.process_file(file, mappings=given).documentElement.toxml()
        ours = make_urdf(robot)
        assert len({ElementTree.canonicalize(urdf, strip_text=True) for urdf in (alone, ours)}) == 1
        paper = ElementTree.fromstring(alone).find("joint[@name='base-paper']/origin").get("xyz")
        assert_allclose(np.array(paper.split(), float), load_cell(robot=robot).paper_in_base[:3, 3])


def test_ik_gives_back_random_joints_and_solves_singular_poses(cell):
    arm = cell.arm
    q = np.random.default_rng(UR_ROBOTS.index(arm.name)).uniform(-np.pi, np.pi, (400, 6))
    assert_allclose(arm.ik_batch(arm.fk(q))[np.arange(len(q)), arm.branch(q)], q, atol=1e-7)
    kinds = ((), ("wrist",), ("elbow",), ("shoulder",), ("wrist", "elbow", "shoulder"))
    poses = arm.fk_dh(np.vstack([made_singular(arm, q[:40], *names) for names in kinds]))
    batch = arm.ik_batch(poses)
    assert np.isfinite(batch).all(axis=2).any(axis=1).all()
    assert np.nanmax(np.abs(arm.fk(batch) - poses[:, None])) < 1e-8
    for pose in poses[::10]:
        assert np.abs(arm.fk(arm.ik(pose)) - pose).max() < 1e-8
    beyond = se3.make_pose((np.abs(arm.lengths).sum(), 0, 0))
    assert arm.ik(beyond).shape == (0, 6)


def test_the_default_sheet_is_well_within_reach(cell):
    q = over_the_sheet(cell)
    assert np.isfinite(q).all()
    assert all(margin.min() > 0.45 for margin in margins(cell.arm, q).values())
    assert all(gap.min() > 0.02 for gap in clearances(cell, q).values())


def test_the_motors_can_give_every_joint_its_acceleration_at_once(cell):
    dynamics, arm = Dynamics(cell), cell.arm
    for q in over_the_sheet(cell):
        worst = np.abs(dynamics.mass_matrix(q)) @ arm.max_acceleration + np.abs(dynamics.gravity(q))
        assert (worst < 0.8 * arm.max_torque).all()


def test_the_gain_scale_is_the_inertia_against_a_ur5s(cell):
    own, ur5s = (Dynamics(c).mass_matrix(c.arm.home).diagonal() for c in (cell, load_cell()))
    assert_allclose(cell.arm.gain_scale, own / ur5s, rtol=0.1)


def test_the_capsules_hold_the_descriptions_cylinders(cell):
    """Halfway along each cylinder, that is: the rims of the housings may stand out."""
    arm, robot = cell.arm, ElementTree.fromstring(cell.urdf())
    frames = arm.chain.link_frames(arm.home[None])[..., 0]
    joints = [robot.find(f"joint[@name='{name}']/child").get("link") for name in arm.joint_names]
    turns = np.linspace(0, 2 * np.pi, 12)
    ring = np.column_stack([np.cos(turns), np.sin(turns), 0 * turns])
    for link in range(1, 6):
        for shape in robot.findall(f"link[@name='{joints[link]}']/visual"):
            if shape.find("material").get("name") == "blue":
                continue
            xyz, rpy = (
                np.array(shape.find("origin").get(k).split(), float) for k in ("xyz", "rpy")
            )
            radius = float(shape.find("geometry/cylinder").get("radius"))
            points = (radius * ring @ se3.from_rpy(rpy).T + xyz) @ frames[link, :3] + frames[
                link, 3
            ]
            outside = np.min([distance(points, c, frames[c.link]) for c in arm.capsules], axis=0)
            assert outside.max() < 1e-9, (joints[link], xyz)


@pytest.mark.skipif(not meshes_installed(), reason="ur_description is not installed")
def test_the_capsules_hold_the_makers_meshes_in_any_pose(cell):
    import trimesh

    arm, file = cell.arm, installed_file("package://ur_description/urdf/ur.urdf.xacro")
    if not installed_file(f"package://ur_description/config/{arm.name}"):
        pytest.skip(f"this ur_description has no {arm.name}")
    makers = xacro.process_file(str(file), mappings={"name": "ur", "ur_type": arm.name})
    robot = ElementTree.fromstring(makers.toxml())
    links = [robot.find(f"joint[@name='{name}']/child").get("link") for name in arm.joint_names]
    poses = arm.chain.link_frames(np.random.default_rng(0).uniform(-3, 3, (3, 6)))
    for link, name in enumerate(["base_link_inertia", *links], start=-1):
        shape = robot.find(f"link[@name='{name}']/collision")
        mesh = trimesh.load(installed_file(shape.find("geometry/mesh").get("filename")))
        xyz, rpy = (np.array(shape.find("origin").get(k).split(), float) for k in ("xyz", "rpy"))
        vertices = mesh.vertices @ se3.from_rpy(rpy).T + xyz
        for frames in np.moveaxis(poses, -1, 0):
            points = vertices if link < 0 else vertices @ frames[link, :3] + frames[link, 3]
            near = [c for c in arm.capsules if c.link - link in (0, 1)]
            assert np.min([distance(points, c, frames[c.link]) for c in near], 0).max() < 0, name


def test_wrist_1_can_turn_all_the_way_round_beside_the_forearm(cell):
    q = cell.arm.home + np.outer(np.linspace(-np.pi, np.pi, 73), np.eye(6)[3])
    assert clearances(cell, q)["the wrist and the forearm"].min() > 0.004


def distance(points, capsule, frame):
    start, end = np.array([capsule.start, capsule.end]) @ frame[:3] + frame[3]
    along = ((points - start) @ (end - start) / np.sum((end - start) ** 2)).clip(0, 1)
    return np.linalg.norm(points - start - along[:, None] * (end - start), axis=1) - capsule.radius


def test_an_endless_wrist_stays_however_far_it_is_wound():
    arm = load_arm("ur3e")
    wound = arm.home + np.array([0, 0, 0, 0, 0, 10 * np.pi])
    assert_allclose(arm.nearest_ik(arm.fk(wound), wound), wound, atol=1e-9)
