"""Plans and streams for seeded random arms, judged by Pinocchio's reading of their files."""

from dataclasses import replace

import numpy as np
import pinocchio
import pytest
from scipy.spatial.transform import Rotation

from armdraw_common.errors import Refusal
from armdraw_model import load_cell
from armdraw_model.cell import UPRIGHT, Box, Safety
from armdraw_model.cell_file import update_cell_file
from armdraw_schemes.commanding.stream import Stream
from armdraw_schemes.laws.cartesian_law import CartesianLaw
from armdraw_schemes.laws.catalog import make_law
from armdraw_schemes.planning import moves
from armdraw_schemes.planning.joint_plan import make_plan
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.planner import plan_path
from armdraw_trajectories.sources import load_drawing
from published_arms import PUBLISHED, published_cell
from random_arms import random_arm


def planned(cell, what="batman", start=None, **given):
    options = DrawingOptions(**given).for_cell(cell)
    path = plan_path(load_drawing(what, options, cell.paper_size, cell), options, cell)
    return make_plan(cell, path, cell.arm.home if start is None else start)


def streamed(cell, law, plan):
    """Return the times and the joints of an arm that does at once what a stream commands."""
    stream, q, rows = Stream(cell, law, plan), plan.joints.values[0], []
    while stream.time < plan.path.duration:
        q = stream.command(q, 1 / cell.arm.rate_hz, 1.0)
        rows.append([stream.time, *q])
    drawn = np.array([row for row in rows if 0 < row[0] < plan.path.duration])
    return drawn[:, 0], drawn[:, 1:]


@pytest.mark.parametrize("dof", range(2, 8))
def test_a_random_arm_draws_batman_within_its_limits(tmp_path, dof):
    file = random_arm(tmp_path, dof, 2, skew=dof > 3)
    cell = load_cell(robot=file)
    plan, arm = planned(cell), cell.arm
    times = np.arange(0, plan.path.duration, 0.01)
    q, rates, accelerations = plan.joints.sample(times)
    assert ((q > arm.lower) & (q < arm.upper)).all() and np.abs(rates).max() < 2.5
    assert (np.abs(accelerations) < 1.02 * arm.max_acceleration).all()

    model = pinocchio.buildModelFromUrdf(str(file))
    data, flange = model.createData(), model.getFrameId("tool0")
    for time, angles in zip(times[::20], q[::20], strict=True):
        turned = pinocchio.integrate(model, pinocchio.neutral(model), np.append(angles, 0))
        pinocchio.framesForwardKinematics(model, data, turned)
        pen = np.linalg.solve(cell.paper_in_base, data.oMf[flange].homogeneous @ cell.pen_in_tool)
        assert pen[:3, 3] == pytest.approx(plan.path.position.value_at(time), abs=2e-5)
        assert -pen[2, 2] > np.cos(np.radians(15 if dof >= 5 else 45))


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_published_arm_plans_with_no_setting_but_its_flange(tmp_path, name):
    cell = load_cell(published_cell(tmp_path, name))
    plan = planned(cell)
    pens = cell.pen_pose(plan.joints.values[plan.pen_down(plan.joints.times)])
    assert -pens[:, 2, 2].max() > np.cos(np.radians(7 if cell.arm.dof == 5 else 0.01))
    planned(cell, "place-and-draw")
    planned(cell, "square", air=True, place="top-left")


@pytest.mark.parametrize(("dof", "seed", "yaws"), [(6, 0, (-40, 50)), (7, 0, (30, -45))])
def test_six_joints_and_seven_follow_a_yaw(tmp_path, dof, seed, yaws):
    cell = load_cell(robot=random_arm(tmp_path, dof, seed))
    first, last = f"-30,20,0,5,-8,{yaws[0]}", f"30,-20,0,10,0,{yaws[1]}"
    plan = planned(cell, "place-and-draw", start_pose=first, target_pose=last)
    ends = cell.pen_pose(plan.joints.sample(np.array([0, plan.path.duration]))[0])
    asked = Rotation.from_euler("xyz", [(5, -8, yaws[0]), (10, 0, yaws[1])], degrees=True)
    assert ends[:, :3, :3] == pytest.approx(asked.as_matrix() @ UPRIGHT, abs=1e-5)


def test_three_joints_with_no_last_link_hold_the_pen_across_their_last_axis(tmp_path):
    table = "convention: modified\njoints: [{d: 0.2}, {alpha: pi/2}, {a: 0.3}]"
    (tmp_path / "arm.yaml").write_text(table)
    cell = load_cell(robot=tmp_path / "arm.yaml")
    assert cell.pen_in_tool[2, 2] == pytest.approx(0) and planned(cell, "square").path.duration


def test_five_joints_refuse_a_yaw_that_was_typed(tmp_path):
    cell = load_cell(robot=random_arm(tmp_path, 5, 0))
    planned(cell, "place-and-draw", start_pose="0,0,5,0,0")
    with pytest.raises(Refusal, match="Give --start-pose a YAW of 0"):
        planned(cell, "place-and-draw", start_pose="0,0,5,0,20")


@pytest.fixture(scope="module")
def seven(tmp_path_factory):
    return random_arm(tmp_path_factory.mktemp("arm"), 7, 0)


def test_seven_joints_keep_away_from_a_limit_that_the_cell_lowers(seven, tmp_path):
    free = load_cell(robot=seven)
    swing = planned(free).joints.values[:, 0]
    assert np.ptp(swing) > 0.14
    low, high = (float(swing.mean() + side * 0.101) for side in (-1, 1))
    limits = {"joint_limits": {"j0": {"min_rad": low, "max_rad": high}}}
    update_cell_file(tmp_path / "cell.yaml", robot=str(seven), safety=limits)
    cell = load_cell(tmp_path / "cell.yaml")
    assert cell.paper_in_base == pytest.approx(free.paper_in_base)
    swing = planned(cell).joints.values[:, 0]
    assert low + 0.05 < swing.min() and swing.max() < high - 0.05


def test_the_pen_rises_from_any_pose_and_a_plan_starts_from_there(seven):
    cell = load_cell(robot=seven)
    [start] = cell.joints_for(
        cell.upright_poses([(0.05, 0, 0)], [(0.2, 0, 0)]), cell.arm.home + 0.2
    )
    rise = moves.rise(cell, start)
    assert rise.values[0] == pytest.approx(start, abs=1e-7)
    assert cell.pen_pose(rise.values[-1])[:3, 3] == pytest.approx([0.05, 0, moves.CLEAR_HEIGHT])
    assert planned(cell, "square", start).joints.values[0] == pytest.approx(start, abs=1e-7)


def test_a_real_arm_keeps_the_posture_that_it_was_jogged_into(seven):
    cell = load_cell(robot=seven)
    twisted = cell.arm.home + np.array([0.5, 0, 0, 0, 0, 0, 1])
    [start] = cell.joints_for(cell.upright_poses([(0, 0, 0.05)]), twisted)
    path = planned(cell, "circle", size=10).path
    for real, near in ((True, start), (False, cell.arm.home)):
        assert make_plan(cell, path, start, real).joints.values[-1] == pytest.approx(near, abs=0.25)


def test_what_is_out_of_reach_or_in_the_way_is_refused_by_name(seven):
    with pytest.raises(Refusal, match=r"(?s)At x = .*can draw on \d+% of the sheet"):
        planned(
            replace(load_cell(robot=seven), paper_size=(0.05, 2.0)),
            "circle",
            size=10,
            offset="0,-900",
        )
    cell = load_cell(robot=seven)
    corner = cell.paper_in_base[:3, 3] + [0.01, 0.01, 0.03]
    safety = Safety(keep_out=(Box("cup", corner, corner + 0.03),))
    with pytest.raises(Refusal, match="no clearance between the pen and the keep-out box 'cup'"):
        planned(replace(cell, safety=safety))
    with pytest.raises(Refusal, match="torque limit of 2 N m"):
        planned(replace(cell, arm=replace(cell.arm, max_torque=np.full(7, 2.0))), "square")


@pytest.mark.parametrize("dof", [3, 5, 7])
def test_each_law_draws_with_any_number_of_joints(tmp_path, dof):
    cell = load_cell(robot=random_arm(tmp_path, dof, 0))
    plan = planned(cell, "circle", size=10)
    for scheme in ("resolved-rate", "jacobian-transpose"):
        times, q = streamed(cell, make_law(scheme, cell, {}), plan)
        asked = plan.path.position.sample(times)[0]
        assert cell.pen_pose(q)[:, :3, 3] == pytest.approx(asked, abs=1e-4)


def test_a_law_cannot_take_spare_joints_off_the_plan(seven):
    cell = load_cell(robot=seven)
    plan, rate = planned(cell, "circle", size=10), make_law("resolved-rate", cell, {})

    class Wandering(CartesianLaw):
        def command(self, q, *rest):
            spare = np.linalg.svd(cell.pen_jacobian(q))[2][-1]
            return rate.command(q, *rest) + 0.002 * spare * np.sign(spare[0])

    times, q = streamed(cell, Wandering(cell), plan)
    assert q == pytest.approx(plan.joints.sample(times)[0], abs=1e-3)
