import contextlib
import dataclasses
import re

import numpy as np
import pytest
from scipy.interpolate import CubicHermiteSpline
from scipy.signal import lsim

from armdraw_common.errors import Refusal
from armdraw_core.pen_path import PenPath
from armdraw_core.spline import Spline
from armdraw_model import load_cell, se3
from armdraw_model.cell import Box, Safety, Tuning
from armdraw_model.cell_file import update_cell_file
from armdraw_model.clearance import clearances
from armdraw_schemes.commanding import parts
from armdraw_schemes.guard import Bounds, find_straying
from armdraw_schemes.parameters import SchemeParameters
from armdraw_schemes.planning.joint_plan import make_plan

SHEET = [(-0.14, -0.1), (0.14, -0.1), (0.14, 0.1), (-0.14, 0.1), (-0.14, -0.1)]


def interpolated(spline, step=0.002):
    """Sample as a trajectory controller would, with SciPy."""
    times = np.arange(spline.times[0], spline.duration, step)
    return times, CubicHermiteSpline(spline.times, spline.values, spline.rates)(times)


def tips(cell, q):
    return cell.pen_pose(q)[:, :3, 3]


def line(start, end, duration):
    position = Spline(np.array([0, duration]), np.array([start, end], float), np.zeros((2, 3)))
    return PenPath(position, np.array([[0, duration]]))


@pytest.fixture(scope="module")
def batman(cell, path_of):
    return make_plan(cell, path_of("batman", speed=100, accel=1000), cell.arm.home)


def test_the_interpolated_joints_keep_the_tip_on_the_path_from_any_branch(cell, path_of):
    path, branches = path_of(SHEET), set()
    for start in cell.arm.ik(cell.arm.fk(cell.arm.home)):
        if min(each.min() for each in clearances(cell, start[None]).values()) <= 0:
            continue
        times, q = interpolated(make_plan(cell, path, start).joints, 0.005)
        drawing = times >= 0
        assert np.abs(tips(cell, q) - path.position.sample(times)[0])[drawing].max() < 2e-6
        [branch] = set(cell.arm.branch(q[drawing]))
        branches.add(branch)
    assert len(branches) >= 2


def test_from_random_starts_the_approach_is_slow_and_clear(cell, path_of):
    path, random, reached = path_of("square", size=10), np.random.default_rng(0), 0
    while reached < 10:
        start = random.uniform(-3, 3, 6)
        if min(each.min() for each in clearances(cell, start[None]).values()) <= 0:
            continue
        reached += 1
        plan = make_plan(cell, path, start)
        times, q = interpolated(plan.joints, 0.02)
        q = q[times <= 0]
        assert q[0] == pytest.approx(start)
        assert np.abs(np.diff(q, axis=0)).max() < 0.505 * 0.02
        assert np.delete(np.abs(q[-1] - start), 2).max() <= np.pi  # The elbow cannot go round.
        assert np.linalg.norm(np.diff(tips(cell, q), axis=0), axis=1).max() < 0.202 * 0.02
        assert min(each.min() for each in clearances(cell, q).values()) > 0


def test_from_a_start_in_the_table_it_says_how_to_jog(cell, path_of):
    with pytest.raises(Refusal, match=r"table.*Jog the arm"):
        make_plan(cell, path_of("square"), np.array([0, 0.5, 0, 0, 0, 0]))


def placed(folder, position, rpy, robot="ur5"):
    paper = {"frame": "base", "position_m": position, "rpy_rad": rpy}
    update_cell_file(folder / "cell.yaml", robot=robot, paper=paper)
    return load_cell(folder / "cell.yaml")


def depth_behind_the_sheet(cell, q):
    """The farthest that the tip or a joint's origin is behind the paper's plane, m."""
    origins = cell.arm.chain.link_frames(q)[2:, 3].transpose(0, 2, 1)
    heights = (origins - cell.paper_in_base[:3, 3]) @ cell.paper_in_base[:3, 2]
    return -min(heights.min(), tips(cell, q)[:, 2].min())


def test_no_approach_passes_through_the_wall_that_a_sheet_hangs_on(path_of, tmp_path):
    wall = placed(tmp_path, [-0.51, 0.45, 0.5], [1.5708, 0, 1.5708])
    path, random, reached = path_of("square", size=10), np.random.default_rng(1), 0
    for start in [wall.arm.home, *(wall.arm.home + random.uniform(-1, 1, (3, 6)))]:
        with contextlib.suppress(Refusal):
            q = interpolated(make_plan(wall, path, start).joints, 0.02)[1]
            assert depth_behind_the_sheet(wall, q) < 1e-5
            reached += 1
    assert reached >= 2
    with pytest.raises(Refusal, match=r"the paper, or what that lies on.*Jog"):
        make_plan(wall, path, load_cell().arm.home)


@pytest.mark.parametrize(
    ("robot", "position", "rpy"),
    [
        *(("ur5", [-0.5, 0, z], [0, 0, -1.5708]) for z in (0.015, 0.08, 0.1, 0.3, -0.2)),
        ("ur3e", [-0.35, 0, 0.08], [0, 0, -0.7]),
        ("ur5e", [-0.51, 0.45, 0.5], [1.5708, 0, 1.5708]),
        ("ur10e", [-0.8, -0.28, 0.5], [1.5708, 0, 0]),  # The wall's plane cuts the robot.
        ("ur5e", [-0.55, 0, 0.15], [0.8, 0, 1.5708]),
    ],
)
def test_a_simulation_starts_clear_of_any_sheet(path_of, tmp_path, robot, position, rpy):
    cell = placed(tmp_path, position, rpy, robot)
    assert tips(cell, cell.arm.home[None])[0, 2] > 0.02
    plan = make_plan(cell, path_of("square", size=10), cell.arm.home)
    assert tips(cell, plan.joints.values[plan.joints.times <= 0])[:, 2].min() > 0.004


def test_a_wound_up_wrist_is_not_turned_back(cell, path_of):
    start = cell.arm.home + np.array([0, 0, 0, 0, 0, 2 * np.pi])
    assert np.ptp(make_plan(cell, path_of("square"), start).joints.values[:, 5]) < 0.5


def test_the_drivers_upright_start_is_near_enough_only_for_a_simulation(cell, path_of):
    upright = np.array([0, -1.57, 0, -1.57, 0, 0])
    make_plan(cell, path_of("square"), upright)
    with pytest.raises(Refusal, match=r"limited to 90°.*Jog"):
        make_plan(cell, path_of("square"), upright, real=True)


@pytest.mark.parametrize(
    ("path", "why"),
    [
        (line((0, 0, 0), (0.01, 0, -0.003), 1), "into the paper"),
        (line((0, 0, 0), (0.2, 0, 0), 9), "beside the paper"),
        (line((0, 0, 0.02), (0, -0.6, 0.02), 30), r"y = -408.\d mm.*out of the arm's reach"),
        (line((0, 0, 0.02), (0, 0.45, 0.02), 30), "reach|clearance"),
        (line((0, 0, 0.02), (0.1, 0, 0.02), 0.2), "acceleration limit"),
        (line((0, 0, 0), (0.1, 0, 0), 9), "starts too near"),
    ],
)
def test_a_bad_path_is_refused_with_its_place_and_cause(cell, path, why):
    with pytest.raises(Refusal, match=why) as refusal:
        make_plan(cell, path, cell.arm.home)
    assert str(refusal.value).startswith("At x = ")


def test_the_cells_safety_limits_bind_any_path(cell):
    path = line((-0.1, 0, 0.02), (0.1, 0, 0.02), 2)
    make_plan(cell, path, cell.arm.home)
    with pytest.raises(Refusal, match="speed cap of 100 mm/s"):
        make_plan(dataclasses.replace(cell, safety=Safety(speed_cap=0.1)), path, cell.arm.home)
    mug = Box("mug", np.array([-0.52, -0.12, 0]), np.array([-0.48, -0.09, 0.1]))
    with pytest.raises(Refusal, match=r"no clearance between.*mug"):
        make_plan(dataclasses.replace(cell, safety=Safety(keep_out=(mug,))), path, cell.arm.home)


def test_a_path_near_a_singularity_is_refused():
    cell = load_cell(robot="planar2")
    edge = se3.make_pose((1.99995, 0, 0), cell.paper_in_base[:3, :3])
    cell = dataclasses.replace(cell, paper_in_base=edge)
    with pytest.raises(Refusal, match="elbow singularity"):
        make_plan(cell, line((-0.01, 0, 0), (0, 0, 0), 20), cell.arm.home)


def test_parts_agree_with_the_plan_and_end_at_rest(cell, path_of):
    commands = make_plan(cell, path_of("batman", speed=8), cell.arm.home).commands
    time, last, count = commands.times[0], False, 0
    while not last:
        part, last = parts.part_from(commands, time)
        shared = np.linspace(time, part.duration - 0.4 * (not last), 500)
        assert part.sample(shared)[0] == pytest.approx(commands.sample(shared)[0], abs=1e-10)
        assert np.abs(part.rates[-1]).max() < 1e-12
        time, count = part.duration - parts.RESERVE, count + 1
    assert count >= 3


@pytest.mark.parametrize("error", [-0.4, 0.003, 0.25])
def test_the_controllers_time_is_found_from_its_setpoint(batman, error):
    q = batman.commands.sample(2.5)[0]
    assert parts.locate(batman.commands, q, 2.5 + error) == pytest.approx(2.5, abs=1e-5)


def test_led_commands_through_a_lagging_servo_give_the_planned_motion(cell, batman):
    tuning = Tuning(np.linspace(0.01, 0.06, 6), np.linspace(0.016, 0.004, 6))
    plan = make_plan(dataclasses.replace(cell, tuning=tuning), batman.path, cell.arm.home)
    times, commands = interpolated(plan.commands, 0.001)
    q = np.column_stack(
        [
            np.interp(times - delay, times, lsim(([1], [lag, 1]), u - u[0], times - times[0])[1])
            for u, lag, delay in zip(commands.T, tuning.lag, tuning.delay, strict=True)
        ]
    )
    planned = tips(cell, plan.joints.sample(times)[0])
    assert np.abs(tips(cell, q + commands[0]) - planned).max() < 4e-5
    assert np.abs(tips(cell, commands) - planned).max() > 1e-3


def test_the_guard_allows_lag_but_not_straying_or_digging(cell, batman):
    def verdict(offset):
        pose = cell.pen_pose(batman.joints.sample([2.9])[0])
        pose[0, :3, 3] += offset
        q = cell.joints_for(pose, cell.arm.home)
        return find_straying(cell, Bounds.of(cell, SchemeParameters()), batman, 3.0, q)

    assert verdict([0, 0, 0]) is None
    assert "left its path" in verdict([0, 0, 0.006])
    assert "dug 3.0 mm" in verdict([0, 0, -0.003])


def test_a_splines_single_values_match_scipy_and_hold_at_the_ends():
    random = np.random.default_rng(2)
    times, (values, rates) = np.cumsum(random.uniform(0.01, 1, 9)), random.normal(size=(2, 9, 3))
    spline, reference = Spline(times, values, rates), CubicHermiteSpline(times, values, rates)
    for time in [*times, *random.uniform(times[0] - 1, times[-1] + 1, 50)]:
        assert spline.value_at(time) == pytest.approx(reference(np.clip(time, *times[[0, -1]])))


def test_a_refusal_for_reach_shows_the_part_of_the_sheet_that_can_be_drawn_on():
    cell = load_cell(paper="600x1000")
    with pytest.raises(Refusal) as refusal:
        make_plan(cell, line((0, 0, 0.02), (0, -0.49, 0.02), 30), cell.arm.home)
    words, *rows, _ = str(refusal.value).splitlines()
    column = "".join(row[len(row) // 2] for row in rows)
    assert re.fullmatch("-[ /]+o+X+-", column) and "/" in rows[-2]
    sides = re.search(r"x = (\S+) to (\S+) mm and y = (\S+) to (\S+) mm", words).groups()
    left, right, bottom, top = np.array(sides, dtype=float) / 1000
    assert (right - left) * (top - bottom) > 0.2
    make_plan(cell, line((left, bottom, 0.005), (right, bottom, 0.005), 30), cell.arm.home)
