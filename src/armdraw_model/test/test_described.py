"""Arms from URDF, xacro and DH files, against Pinocchio's reading of them and closed forms."""

import re
from dataclasses import replace

import numpy as np
import pinocchio
import pytest

from armdraw_common.errors import Refusal
from armdraw_model import load_arm, load_cell, numerical_ik, se3
from armdraw_model.batch_ik import one_turn
from armdraw_model.cell_file import read_cell_arm
from armdraw_model.clearance import clearances
from armdraw_model.described.writing import save
from armdraw_model.dynamics import Dynamics
from random_arms import random_arm

TWO_LINK = """convention: standard
base: {rpy: [90 deg, 0, 0]}
joints:
  - {a: 0.4, mass: 2.0, centre: [-0.1, 0, 0], inertia: [0.01, 0.03, 0.03]}
  - {a: 0.3, mass: 1.5, inertia: [0.01, 0.02, 0.02]}
"""
UR5 = """convention: standard
joints: [{d: 0.089159, alpha: pi/2}, {a: -0.425}, {a: -0.39225}, {d: 0.10915, alpha: pi/2},
         {d: 0.09465, alpha: -pi/2}, {d: 0.0823}]
"""
UR5_AS_CRAIG_HAS_IT = """convention: Modified
lengths: mm
angles: degrees
joints:
  - {alpha: 0, a: 0, d: 89.159, theta: q1}
  - {alpha: 90, theta: θ2 + 90, offset: -π/2}
  - {a: -425, theta: theta3}
  - {a: −392.25, d: 10.915 cm}
  - {alpha: 90°, d: 0.09465 m}
  - {alpha: -np.pi / 2}
tool: {xyz: [0, 0, 82.3]}
"""
TETRAHEDRON = "v 0 0 0\nv 30 0 0\nv 0 30 0\nv 0 0 30\nf 1 2 3\nf 1 2 4\nf 1 3 4\nf 2 3 4\n"
FLAT = "v 0 0 0\nv 30 0 0\nv 0 30 0\nv 30 30 0\nf 1 2 3\nf 2 3 4\n"


@pytest.fixture(scope="module")
def six(tmp_path_factory):
    return random_arm(tmp_path_factory.mktemp("arm"), 6, 0)


@pytest.fixture
def write(tmp_path):
    def written(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return written


def within_limits(arm, count):
    return np.random.default_rng(1).uniform(*one_turn(arm.lower, arm.upper), (count, arm.dof))


def configuration(model, q):
    """The last joint of a random arm is its gripper's, which rests at its lower limit."""
    return pinocchio.integrate(model, pinocchio.neutral(model), np.append(q, 0.01))


@pytest.mark.parametrize("dof", range(2, 8))
def test_a_random_arm_moves_as_pinocchio_says_and_its_poses_are_solved(tmp_path, dof):
    file = random_arm(tmp_path, dof, 1, skew=True)
    arm, model = load_arm(file), pinocchio.buildModelFromUrdf(str(file))
    data, q = model.createData(), within_limits(arm, 100)
    poses = arm.fk(q)
    for angles, pose in zip(q[:3], poses, strict=False):
        pinocchio.framesForwardKinematics(model, data, configuration(model, angles))
        assert pose == pytest.approx(data.oMf[model.getFrameId("tool0")].homogeneous, abs=1e-12)

    solved = arm.ik_batch(poses)[:, 0]
    assert ((solved >= arm.lower) & (solved <= arm.upper)).all()
    matched = np.s_[..., 3] if dof < 4 else np.s_[...]
    assert arm.fk(solved)[matched] == pytest.approx(poses[matched], abs=1e-8)
    assert arm.nearest_ik(poses[0], q[0]) == pytest.approx(q[0], abs=1e-6)
    result = numerical_ik.solve(arm, poses[0], q[0] + 0.1)
    assert result.converged and arm.fk(result.q)[:3, 3] == pytest.approx(poses[0, :3, 3], abs=1e-8)
    assert arm.ik(se3.make_pose((9, 0, 0))).shape == (0, dof)


def test_fixed_links_and_a_gripper_weigh_on_the_joints(six):
    cell, model = load_cell(robot=six), pinocchio.buildModelFromUrdf(str(six))
    without_pen = re.sub(r'(?s)(name="pen_tip">)\s*<inertial>.*?</inertial>', r"\1", cell.urdf())
    q, v, a = np.random.default_rng(0).normal(size=(3, 6))
    still = (np.append(v, 0), np.append(a, 0))
    expected = pinocchio.rnea(model, model.createData(), configuration(model, q), *still)[:6]
    torques = Dynamics(cell, urdf=without_pen).inverse_dynamics(q, v, a)
    assert torques - cell.arm.rotor_inertia * a == pytest.approx(expected, abs=1e-9)


def test_on_a_slope_the_holding_torques_and_the_cells_own_urdf_are_right(six, write):
    cell = load_cell(write("c.yaml", "format_version: 1\nmounting: {rpy_rad: [0.4, 1, 2]}"), six)
    without_pen = re.sub(r'(?s)(name="pen_tip">)\s*<inertial>.*?</inertial>', r"\1", cell.urdf())
    q = within_limits(cell.arm, 3)
    expected = np.array([*map(Dynamics(cell, urdf=without_pen).gravity, q)])
    assert cell.arm.holding_torques(q, cell.gravity) == pytest.approx(expected, abs=1e-9)
    # A run's errors are measured with the arm that is read back from that URDF.
    assert load_arm(write("robot.urdf", cell.urdf())).fk(q) == pytest.approx(cell.arm.fk(q))


@pytest.mark.parametrize("table", [UR5, UR5_AS_CRAIG_HAS_IT])
def test_a_dh_table_of_the_ur5_has_its_poses_and_all_its_solutions(write, table):
    arm, ur5 = load_arm(write("ur5.yaml", table)), load_arm("ur5")
    assert not arm.robot.has_driver and "no masses" in arm.notes[0]
    for q in within_limits(ur5, 2):
        assert arm.fk(q) == pytest.approx(ur5.fk(q), abs=1e-12)
        found, exact = arm.ik(ur5.fk(q)), ur5.ik(ur5.fk(q))
        assert len(found) == len(exact)
        assert np.abs(se3.wrap(found[:, None] - exact)).max(axis=2).min(axis=0).max() < 1e-6


def test_a_students_two_link_arm_has_the_textbooks_dynamics(write):
    cell = load_cell(robot=write("two.yaml", TWO_LINK))
    dynamics, (q1, q2) = Dynamics(cell), (0.3, -1.1)
    last, coupling = 0.02 + 1.5 * 0.15**2, 1.5 * 0.4 * 0.15 * np.cos(q2)
    first = 0.03 + 2.0 * 0.3**2 + 1.5 * 0.4**2 + last + 2 * coupling
    expected = np.array([[first, last + coupling], [last + coupling, last]])
    assert dynamics.mass_matrix(np.array([q1, q2])) == pytest.approx(expected)
    elbow = 9.81 * 1.5 * 0.15 * np.cos(q1 + q2)
    shoulder = elbow + 9.81 * (2.0 * 0.3 + 1.5 * 0.4) * np.cos(q1)
    assert dynamics.gravity(np.array([q1, q2])) == pytest.approx([shoulder, elbow])
    assert not cell.can_lift and len(cell.arm.ik(se3.make_pose((0.5, 0, 0.1)))) == 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("convention: standard\n", "", "needs the line 'convention: standard' or"),
        ("a: 0.4", "a: 400", "joints.0..a is 400 m.*'lengths: mm'"),
        ("a: 0.4", "a: 0.4, alpha: 90", "alpha is 90 rad.*'angles: deg'"),
        ("a: 0.4", "a: L1", "should be a length"),
        ("a: 0.4", "alfa: 0", "Did you mean alpha"),
        ("mass: 1.5, inertia: [0.01, 0.02, 0.02]", "d: 0", r"joints\[1\] has no mass"),
        ("  - {a: 0.3, mass", "  - [0.3, 0, 0, 0]\n  - {mass", "order the columns differently"),
        ("a: 0.3", "a: 0", "on the axis of its last joint"),
        ("a: 0.4", "a: 0.4, alpha: 1", "only if their axes are parallel"),
    ],
)
def test_mistakes_in_a_table_are_named(write, old, new, message):
    with pytest.raises(Refusal, match=message):
        load_cell(robot=write("two.yaml", TWO_LINK.replace(old, new)))


@pytest.mark.parametrize(
    ("old", "new", "message", "remedy"),
    [
        ("tool0", "hand", "no link tool0.*'flange: LINK'.*hand", "flange: hand"),
        (
            r'(name="j1".*?)<limit.*?/>',
            r"\1",
            "missing, zero or reversed for j1.*min_rad.*torque_nm",
            "joints: {j1: {min_rad: -2, max_rad: 2, speed_rad_s: 1, torque_nm: 90}}",
        ),
        (
            r'(<link name="(link|spacer)2">)<inertial>.*?</inertial>',
            r"\1",
            "inertia is missing for link2",
            "links: {link2: {mass_kg: 1, centre_m: [0, 0, 0], inertia_kg_m2: [1, 1, 1]}}",
        ),
        ("<sphere.*?/>", '<mesh filename="package://gone/a.stl"/>', "gone/a.stl.*not found", ""),
        (r'(name="j3".*?)<axis', r'\1<mimic joint="j2"/><axis', "j3 mimics", ""),
        (r'(name="j3".*?xyz=")', r"\g<1>0,5", "in joint j3, xyz=.*decimal point", ""),
        ('"fixed"', '"continuous"', "13 revolute joints.*held_at", ""),
        ('child link="link4"', 'child link="link9"', "names the link 'link9'", ""),
        ("</robot>", "", "not valid URDF: no element found", ""),
    ],
)
def test_what_a_urdf_lacks_is_named_and_a_cell_supplies_it(six, write, old, new, message, remedy):
    file = write("arm.urdf", re.sub(old, new, six.read_text()))
    with pytest.raises(Refusal, match=message):
        load_cell(robot=file)
    if remedy:
        cell = load_cell(write("cell.yaml", f"format_version: 1\nrobot: arm.urdf\n{remedy}"))
        assert cell.arm.fk(np.ones(6)) == pytest.approx(load_arm(six).fk(np.ones(6)))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("joints: {j1: {speed_rad_s: 9}}", "already gives j1 its speed_rad_s"),
        ("links: {lnk: {mass_kg: 1, centre_m: [0, 0, 0], inertia_kg_m2: [1, 1, 1]}}", "names lnk"),
        ("xacro_args: {a: 1}", "no xacro file"),
        ("home_rad: [0, 5, 0, 0, 0, 0]", "6 angles within"),
        ("joints: {grip: {held_at: 3}}", "grip needs a held_at from 0.01 to 0.04, not 3"),
        ("robot: ur5", "is for the ur5, not"),
    ],
)
def test_a_cell_key_that_would_do_nothing_is_refused(six, write, keys, message):
    with pytest.raises(Refusal, match=message):
        load_cell(write("cell.yaml", f"format_version: 1\n{keys}"), robot=six)


def test_a_xacro_finds_its_package_and_meshes_and_a_copy_needs_neither(six, write, monkeypatch):
    mesh = '<mesh filename="package://parts/{}.obj" scale="${{mm}} ${{mm}} ${{mm}}"/>'
    body = re.sub("<sphere.*?/>", mesh.format("flat"), six.read_text(), count=1)
    body = re.sub("<sphere.*?/>", mesh.format("corner"), body)
    head = '<robot xmlns:xacro="http://www.ros.org/wiki/xacro" name="a">'
    unit = '<xacro:arg name="unit" default="1"/><xacro:property name="mm" value="$(arg unit)"/>'
    write("arm-main/package.xml", "<package><name>arm</name></package>")
    write("arm-main/urdf/unit.xacro", f"{head}{unit}</robot>")
    include = '<xacro:include filename="$(find arm)/urdf/unit.xacro"/>'
    file = write(
        "arm-main/urdf/a.urdf.xacro", body.replace('<robot name="random">', head + include)
    )
    write("far/away/parts/flat.obj", FLAT)
    parts = write("far/away/parts/corner.obj", TETRAHEDRON).parent
    cell_file = write("cell.yaml", "format_version: 1\nxacro_args: {unit: 0.001}")
    with pytest.raises(Refusal, match="ROS_PACKAGE_PATH"):
        load_cell(cell_file, file)
    monkeypatch.setenv("ROS_PACKAGE_PATH", str(parts.parent))
    with pytest.raises(Refusal, match="never uses the argument unti"):
        load_cell(write("typo.yaml", "format_version: 1\nxacro_args: {unti: 0.001}"), file)
    cell = load_cell(cell_file, file)
    assert f"file://{parts}/corner.obj" in cell.urdf(meshes=True) and "mesh" not in cell.urdf()

    monkeypatch.delenv("ROS_PACKAGE_PATH")
    copy = load_cell(cell_file, save(cell.arm, file.parents[2] / "kept"))
    assert copy.urdf() == cell.urdf()


def test_clearance_has_the_sign_that_pinocchio_finds_at_every_pose(six, write):
    fat = '<box size="0.4 0.3 0.36"/>'
    text = re.sub(r'(name="link[15]">.*?)<sphere.*?/>', rf"\1{fat}", six.read_text())
    file = write("fat.urdf", text)
    cell, model = load_cell(robot=file), pinocchio.buildModelFromUrdf(str(file))
    shapes = pinocchio.buildGeomFromUrdf(model, str(file), pinocchio.GeometryType.COLLISION)
    hand, arm = (shapes.getGeometryId(f"link{index}_0") for index in (5, 1))
    shapes.addCollisionPair(pinocchio.CollisionPair(hand, arm))
    data, placed = model.createData(), shapes.createData()
    q = np.linspace([0, 0.5, 0, 0, 0, 0], [1, 2.2, 6, 0.5, 0.6, 2], 500)
    corners = np.array(np.meshgrid([-0.2, 0.2], [-0.15, 0.15], [-0.18, 0.18])).reshape(3, -1)
    between, above = [], []
    for angles in q:
        pinocchio.computeDistances(model, data, shapes, placed, configuration(model, angles))
        between.append(placed.distanceResults[0].min_distance)
        pose = placed.oMg[hand]
        above.append((pose.rotation @ corners)[2].min() + pose.translation[2] - 0.1)
    gaps = clearances(replace(cell, table_height=0.1), q)
    for name, exact in (("link5 and link1", between), ("link5 and the table", above)):
        assert min(exact) < 0 < max(exact)
        assert (np.sign(gaps[name]) == np.sign(exact)).all() and (
            gaps[name] < np.add(exact, 1e-5)
        ).all()


def test_a_pair_that_collides_in_half_of_all_poses_is_still_checked(six, write):
    text = re.sub(
        r'(name="link2">.*?)<sphere.*?/>', r'\1<sphere radius="RADIUS"/>', six.read_text()
    )
    cell, q = load_cell(robot=six), within_limits(load_arm(six), 200)
    gaps = clearances(cell, q)["link4 and link2"]
    radius = float(cell.arm.bodies[3].solids[0].size["radius"][0] + np.median(gaps))
    fat = load_arm(write("fat.urdf", text.replace("RADIUS", str(radius))))
    assert 0.45 < (clearances(replace(cell, arm=fat), q)["link4 and link2"] < 0).mean() < 0.55


def test_the_sheet_lies_on_a_table_that_the_file_has(six, write):
    bench = (
        '<link name="world"><collision><origin xyz="0 0 0.4"/><geometry><box size="3 3 0.8"/>'
        '</geometry></collision></link><joint name="bolts" type="fixed"><parent link="world"/>'
        '<child link="stand"/><origin xyz="0.2 0 0.8"/></joint></robot>'
    )
    cell = load_cell(robot=write("bench.urdf", six.read_text().replace("</robot>", bench)))
    assert cell.paper_in_base[2] == pytest.approx([0, 0, 1, 0.8])
    q = cell.joints_for(cell.upright_poses([(0, 0, 0), (0, 0, -0.03)]), cell.arm.home)
    drawing, stabbing = clearances(cell, q)["the pen and world"]
    assert stabbing < 0 < drawing


def test_a_planar_arm_can_hit_itself(write):
    table = "convention: standard\njoints: [{a: 0.3}, {a: 0.2}, {a: 0.4}]"
    cell = load_cell(robot=write("three.yaml", table))
    straight, folded = clearances(cell, [[0, 0.5, 0.5], [0, 2.0, 2.4]])["link_3 and link_1"]
    assert folded < 0 < straight


def test_neighbours_are_checked_where_one_is_the_pen_or_a_fixture(write):
    arm = load_arm(write("two.yaml", "convention: standard\njoints: [{a: 0.3}, {a: 0.2}]"))
    post = '<collision><origin xyz="0 0.2 0"/><geometry><sphere radius="0.02"/></geometry>'
    text = re.sub(
        '<link name="base" ?/>', f'<link name="base">{post}</collision></link>', arm.description
    )
    gaps = clearances(load_cell(robot=write("post.urdf", text)), [[0, 1], [np.pi / 2, np.pi]])
    for pair in ("link_1 and base", "the pen and link_1"):
        assert gaps[pair][1] < 0 < gaps[pair][0]


def test_a_finger_that_mimics_a_held_one_opens_with_it(six, write):
    twin = (
        '<link name="twin"><collision><geometry><sphere radius="0.01"/></geometry></collision>'
        '</link><joint name="follow" type="prismatic"><parent link="tool0"/><child link="twin"/>'
        '<limit lower="-1" upper="0"/><mimic joint="grip" multiplier="-2"/></joint></robot>'
    )
    file = write("arm.urdf", six.read_text().replace("</robot>", twin))
    arm = read_cell_arm(write("c.yaml", "format_version: 1\njoints: {grip: {held_at: 0.03}}"), file)
    [pose] = [shape.pose for shape in arm.bodies[-1].solids if shape.link == "twin"]
    assert np.linalg.solve(arm.tool_in_link, pose)[:3, 3] == pytest.approx([-0.06, 0, 0])


def test_a_drivers_description_is_adopted_if_it_is_near_and_refused_if_not(six):
    cell = load_cell(robot=six)
    assert cell.with_description(cell.urdf()).arm is cell.arm

    def raised(by):
        origins = cell.arm.origins.copy()
        origins[2, 0, 3] += by
        return replace(cell, arm=replace(cell.arm, origins=origins))

    assert cell.with_description(raised(0.002).urdf()).arm.origins == pytest.approx(
        raised(0.002).arm.origins
    )
    with pytest.raises(Refusal, match=r"its j2 is 50\.0 mm"):
        cell.with_description(raised(0.05).urdf())
    with pytest.raises(Refusal, match="no revolute joint j0"):
        cell.with_description(load_cell().urdf())


@pytest.mark.parametrize(("dof", "leans"), [(3, False), (5, True), (6, False), (7, False)])
def test_the_joints_rates_are_the_derivative_of_the_joints(tmp_path, dof, leans):
    cell = replace(load_cell(robot=random_arm(tmp_path, dof, 0)), pen_leans=leans)
    place, velocity, turn = np.array([[0.05, -0.04, 0], [0.3, 0.2, 0.1], [0.4, -0.7, 0.2]])
    times = np.array([[-1e-5], [0], [1e-5]])
    rotations = se3.so3_exp(times * turn) @ cell.upright_poses(place, [0.1, 0, 0])[:3, :3]
    poses = se3.make_pose(place + times * velocity, rotations)
    q, rates = cell.joint_motion(poses, cell.arm.home, *np.tile([[velocity], [turn]], (3, 1)))
    assert cell.pen_pose(q)[:, :3, 3] == pytest.approx(poses[:, :3, 3], abs=1e-9)
    assert rates[1] == pytest.approx((q[2] - q[0]) / 2e-5, abs=1e-6)
    alone = cell.joint_motion(poses[1:2], cell.arm.home, velocity[None], turn[None])[0][0]
    assert alone == pytest.approx(q[1], abs=1e-9), "the joints depend on the way there"
