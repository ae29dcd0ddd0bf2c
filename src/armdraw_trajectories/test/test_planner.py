"""The planner's guarantee, measured on the joint spline that a trajectory controller follows."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.interpolate import CubicHermiteSpline
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from armdraw_artwork.calibration_pattern import calibration_pattern
from armdraw_artwork.drawing import Drawing
from armdraw_artwork.shapes import SHAPES
from armdraw_common.errors import Refusal
from armdraw_core.pen_path import INK_HEIGHT
from armdraw_model import load_cell
from armdraw_model.singularity import margins
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.planner import plan_path
from armdraw_trajectories.sections import rest_of

TIMINGS = ["optimal", "quintic", "cubic"]
BRISK = {"speed": 100, "accel": 1000}


@pytest.fixture(scope="module")
def cell():
    return load_cell()


def in_mm(*strokes):
    return Drawing([np.array(s, dtype=float) / 1000 for s in strokes], ["black"] * len(strokes))


def plan(cell, what, **options):
    options = DrawingOptions(**options)
    return plan_path(SHAPES[what](options) if isinstance(what, str) else what, options, cell)


def subdivided(values, counts):
    marks = np.append(0, np.cumsum(np.maximum(counts, 1))).astype(int)
    return np.interp(np.arange(marks[-1] + 1), marks, values)


def lengths(vectors):
    return np.linalg.norm(vectors, axis=1)


def follow(cell, path):
    """Solve IK at knots at most 40 ms apart, interpolate the joints, and watch the tip."""
    knots = subdivided(path.position.times, np.ceil(np.diff(path.position.times) / 0.04))
    tips, velocities, _ = path.position.sample(knots)
    rotations = spins = None
    if path.rotation:
        rotations, rates, _ = path.rotation.sample(knots)
        ahead, behind = (Rotation.from_rotvec(rotations + h * rates) for h in (1e-6, -1e-6))
        spins = (ahead * behind.inv()).as_rotvec() / 2e-6
    q = cell.joints_for(cell.upright_poses(tips, rotations), cell.arm.home)
    joints = CubicHermiteSpline(knots, q, cell.joint_rates(q, velocities, spins))
    times = subdivided(knots, np.round(6 * np.diff(knots) / np.diff(knots).min()).clip(max=18))
    step = np.diff(knots).min() / 50
    before, tip, after = (cell.pen_pose(joints(times + h))[:, :3, 3] for h in (-step, 0, step))
    return SimpleNamespace(
        joints=joints,
        times=times,
        tip=tip,
        speed=lengths(after - before) / (2 * step),
        accel=lengths(after - 2 * tip + before) / step**2,
        ink=tip[:, 2] < INK_HEIGHT if cell.can_lift else path.pen_down(times),
        speed_load=np.max(np.abs(joints(times, 1)) / cell.arm.max_velocity),
        accel_load=np.max(np.abs(joints(times, 2)) / cell.arm.max_acceleration),
    )


def path_error(strokes, motion, spacing):
    def dense(line):
        counts = np.ceil(lengths(np.diff(line, axis=0)) / spacing)
        return np.column_stack([subdivided(column, counts) for column in line.T])

    runs = np.split(np.arange(len(motion.ink)), np.flatnonzero(np.diff(motion.ink)) + 1)
    inked = [motion.tip[run, :2] for run in runs if motion.ink[run[0]]]
    assert len(inked) == len(strokes)
    worst = 0.0
    for asked, drawn in zip(map(dense, strokes), map(dense, inked), strict=True):
        for one, other in ((asked, drawn), (drawn, asked)):
            worst = max(worst, KDTree(other).query(one)[0].max())
    return worst


def assert_guarantee(cell, drawing, **options):
    path, limits = plan(cell, drawing, **options), DrawingOptions(**options)
    motion, tolerance = follow(cell, path), limits.tolerance / 1000
    assert path_error(drawing.strokes, motion, tolerance / 4) <= tolerance
    assert 1000 * motion.speed[motion.ink].max() <= limits.speed
    assert 1000 * motion.accel[motion.ink].max() <= limits.accel
    assert motion.speed_load <= 1
    assert motion.accel_load <= 1
    assert not path.position.rates[[0, -1]].any()
    return motion


def random_stroke(rng):
    """One of the kinds of stroke that trouble a planner, mm."""
    count = rng.integers(3, 12)
    angle = np.linspace(0, rng.uniform(1, 9), rng.integers(20, 400))
    spiral = (rng.uniform(0.1, 4) + angle / 3)[:, None] * np.c_[np.cos(angle), np.sin(angle)]
    walk = rng.normal(size=(count, 2)).cumsum(axis=0)
    kinds = [
        np.zeros((rng.integers(1, 3), 2)),
        4 * walk,
        np.repeat(walk, rng.integers(1, 4, count), axis=0),
        np.concatenate([walk, walk[::-1]]),
        rng.normal(size=(count, 1)) * [3, 2] + rng.normal(size=(count, 2)) * 0.02,
        (rng.normal(size=(20, 2)) * 10 ** rng.uniform(-8, 0.5, (20, 1))).cumsum(axis=0),
        spiral,
        spiral.round(2),
        spiral + rng.normal(size=spiral.shape) * 0.02,
    ]
    return kinds[rng.integers(len(kinds))]


@pytest.mark.parametrize("seed", range(45))
def test_the_guarantee_holds_on_random_drawings(seed):
    rng = np.random.default_rng(seed)
    cell = load_cell(robot=["ur5", "ur5e", "planar2"][seed % 3])
    centre = rng.uniform(-1, 1, 2) * [100, 60]
    strokes = [
        centre + rng.normal(size=2) * rng.choice([0, 1, 15]) + random_stroke(rng) for _ in range(4)
    ]
    assert_guarantee(
        cell,
        in_mm(*strokes),
        timing=rng.choice(TIMINGS, p=[0.6, 0.2, 0.2]),
        speed=10 ** rng.uniform(1, 3),
        accel=10 ** rng.uniform(2, 4.3),
        tolerance=10 ** rng.uniform(-2, 0),
        lift=rng.choice([1, 1.5, 3]) if cell.can_lift else DrawingOptions().lift,
    )


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize("timing", TIMINGS)
def test_the_guarantee_holds_on_the_shapes(cell, name, timing):
    assert_guarantee(cell, SHAPES[name](DrawingOptions()), timing=timing, **BRISK)


@pytest.mark.parametrize(
    ("timing", "least", "most"), [("optimal", 6.38, 6.85), ("quintic", 12.3, 12.48)]
)
def test_batman_takes_its_time(cell, timing, least, most):
    motion = follow(cell, plan(cell, "batman", timing=timing, **BRISK))
    assert least < np.ptp(motion.times[motion.ink]) < most


@pytest.mark.parametrize(
    ("timing", "seconds"), [("optimal", 2 + 50 / 500), ("cubic", 3.0), ("quintic", 3.75)]
)
def test_a_line_takes_its_closed_form_time(cell, timing, seconds):
    path = plan(cell, in_mm([[-50, 0], [50, 0]]), timing=timing)
    assert np.ptp(path.stroke_times) == pytest.approx(seconds, rel=0.01)


@pytest.mark.parametrize("timing", ["quintic", "cubic"])
@pytest.mark.parametrize(("name", "stops"), [("square", 3), ("circle", 0), ("batman", 66)])
def test_textbook_timing_stops_at_corners_but_not_along_a_curve(cell, timing, name, stops):
    """Two of Batman's 68 inner points lie on straight lines, and are no corners."""
    path = plan(cell, name, timing=timing)
    speed = lengths(path.position.sample(np.arange(*path.stroke_times[0], 0.001))[1])
    assert np.count_nonzero(np.diff((speed > 0.002).astype(int)) == 1) == 1 + stops


def test_acceleration_is_continuous_and_steady_on_a_circle(cell):
    path = plan(cell, "circle")
    before, after = (path.position.sample(path.position.times + h)[2] for h in (-1e-7, 1e-7))
    assert np.abs(after - before).max() < 1e-4
    cruise = np.linspace(*(path.stroke_times[0] + [0.3, -0.3]), 2000)
    np.testing.assert_allclose(lengths(path.position.sample(cruise)[2]), 0.05**2 / 0.04, rtol=0.02)


def test_straight_lines_need_few_knots(cell):
    path = plan(cell, "square")
    assert len(path.position.times) < 20 * path.duration


@pytest.mark.parametrize(
    ("press", "air", "lift"), [(0, False, 3), (0.002, False, 1), (0.002, True, 1.5), (0, False, 30)]
)
def test_the_pen_lands_lifts_and_travels_at_its_heights(cell, press, air, lift):
    drawing = in_mm([[0, 0], [10, 0]], [[10, 0]], [[11, 0], [11, 5]], [[90, 50], [80, 50]])
    path = plan(replace(cell, press_depth=press), drawing, air=air, lift=lift)
    times = np.linspace(0, path.duration, 10000)
    tip, velocity, _ = path.position.sample(times)
    height, down = tip[:, 2] - 0.02 * air, path.pen_down(times)
    np.testing.assert_allclose(tip[[0, -1], :2], [[0, 0], [0.08, 0.05]], atol=1e-12)
    np.testing.assert_allclose(height[[0, -1]], max(0.02, lift / 1000))
    # Smoothing rounds a landing for two ticks, by about an eighth of the tolerance.
    landed = path.pen_down(times - 0.025) & path.pen_down(times + 0.025)
    np.testing.assert_allclose(height[landed], -press, atol=1e-9)
    np.testing.assert_allclose(height[down], -press, atol=0.05e-3 / 6)
    assert height.min() > -press - 1e-9
    clear = ~path.pen_down(times - 0.02) & ~path.pen_down(times + 0.02) & ~down
    assert height[clear & (lengths(velocity[:, :2]) > 0.005)].min() > lift / 1000
    assert (
        height[(times > path.stroke_times[0, 0]) & (tip[:, 0] < 0.07)].max() < (lift + 2.1) / 1000
    )
    # Stretching the long move to a whole number of ticks slows it by up to 12 ms in 0.8 s.
    assert 0.2 * 0.98 < lengths(velocity).max() <= 0.2


def test_an_arm_that_cannot_lift_stays_on_the_paper():
    planar = load_cell(robot="planar2")
    path = plan(planar, "place-and-draw")
    assert not path.position.values[:, 2].any()
    assert path.rotation is None
    with pytest.raises(Refusal, match="Leave out --air"):
        plan(planar, "square", air=True)


def test_the_speed_cap_binds_every_move(cell):
    capped = replace(cell, safety=replace(cell.safety, speed_cap=0.06))
    motion = follow(capped, plan(capped, in_mm([[-80, 0]], [[80, 0], [80, 20]]), speed=60))
    assert 0.059 < motion.speed.max() <= 0.06
    with pytest.raises(Refusal, match="speed cap of 60 mm/s"):
        plan(capped, "square", speed=61)


def test_a_speed_that_nobody_gave_yields_to_the_cap(cell):
    capped = replace(cell, safety=replace(cell.safety, speed_cap=0.03))
    assert 0.0295 < follow(capped, plan(capped, in_mm([[0, 0], [20, 0]]))).speed.max() <= 0.03
    assert DrawingOptions(size=9).for_cell(capped) == DrawingOptions(size=9, speed=30)
    assert DrawingOptions().for_cell(cell).speed == 50
    with pytest.raises(Refusal, match="--speed 50 is above"):
        DrawingOptions(speed=50).for_cell(capped)


@pytest.mark.parametrize("timing", TIMINGS)
def test_a_quick_turn_of_the_pen_is_slowed_for_the_joints(cell, timing):
    poses = {"start_pose": "0,0,0,-10,-40", "target_pose": "4,-3,15,0,50"}
    drawing = SHAPES["place-and-draw"](DrawingOptions(**poses))
    motion = assert_guarantee(cell, drawing, timing=timing)
    assert max(motion.speed_load, motion.accel_load) > 0.5
    path = plan(cell, drawing, timing=timing)
    at_ends = path.rotation.sample([0, *path.stroke_times[0], path.duration])[0]
    np.testing.assert_allclose(at_ends, drawing.rotations.repeat(2, axis=0), atol=1e-4)


def test_the_pen_turns_between_the_strokes_of_the_calibration_pattern(cell):
    drawing = calibration_pattern((0.105, 0.148))
    assert_guarantee(cell, drawing)
    path = plan(cell, drawing)
    held = path.rotation.sample(path.stroke_times.ravel())[0]
    np.testing.assert_allclose(held, drawing.rotations, atol=1e-4)
    rest = rest_of(drawing, path, path.stroke_times[9].mean())
    np.testing.assert_allclose(rest.rotations, drawing.rotations[18:], atol=1e-4)


def edge_of_reach(cell, singularity, margin):
    """Go from the paper's centre away from the base (elbow) or toward it, up to a margin, mm."""
    base = np.linalg.inv(cell.paper_in_base)[:2, 3]
    toward = base / np.linalg.norm(base)
    points = np.outer(np.arange(0, 1.2, 5e-5), -toward if singularity == "elbow" else toward)
    poses = cell.upright_poses(np.pad(points, ((0, 0), (0, 1))), None)
    clear = margins(cell.arm, cell.joints_for(poses, cell.arm.home))[singularity] > margin
    return 1000 * points[np.argmin(clear) - 1]


@pytest.mark.parametrize("timing", TIMINGS)
@pytest.mark.parametrize(("robot", "singularity"), [("planar2", "elbow"), ("ur5", "shoulder")])
def test_the_path_slows_near_a_singularity(robot, singularity, timing):
    cell = load_cell(robot=robot)
    edge = edge_of_reach(cell, singularity, 0.03)
    inward = -20 * edge / np.linalg.norm(edge)
    aside = np.array([-inward[1], inward[0]]) / 4
    drawing = in_mm([edge + inward, edge, edge + inward + aside], [edge], [edge + inward])
    motion = assert_guarantee(cell, drawing, timing=timing, **BRISK)
    assert motion.accel_load > 0.6


def test_a_path_out_of_reach_is_timed_for_the_check_to_refuse(cell):
    path = plan(cell, in_mm([[0, 0], [0, 2000]], [[2000, 0], [-2000, 0]]))
    assert np.isfinite(path.position.values).all()
    assert 120 < path.duration < 200


@pytest.mark.parametrize("timing", TIMINGS)
@pytest.mark.parametrize("robot", ["ur5", "planar2"])
def test_a_lone_dot_is_drawn(robot, timing):
    assert_guarantee(load_cell(robot=robot), in_mm([[3, 4]]), timing=timing)


@pytest.mark.parametrize(
    ("drawing", "options", "cause"),
    [
        (in_mm(), {}, "empty"),
        (in_mm([[0, 0], [np.nan, 1]]), {}, "finite"),
        (in_mm([[0, 0], [100, 0]] * 100), {"speed": 0.1}, "hours"),
        (in_mm([[0, 0], [200, 0]] * 6000), {"speed": 2000}, "one plan holds 2000 m"),
    ],
)
def test_what_cannot_be_planned_is_refused(cell, drawing, options, cause):
    with pytest.raises(Refusal, match=cause):
        plan(cell, drawing, **options)
