"""The checks that every motion passes before the arm is told about it."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from armdraw_common import progress
from armdraw_common.errors import Refusal
from armdraw_core.pen_path import INK_HEIGHT, PenPath
from armdraw_core.spline import Spline
from armdraw_model.arrays import Array
from armdraw_model.cell import TEACH_ON_ROBOT, Cell
from armdraw_model.clearance import clearances
from armdraw_model.described.arm import DescribedArm

LIMIT_MARGIN = 0.05
"""How far a joint stays inside its position limits, rad."""

SINGULARITY_MARGIN = 0.02
"""How near to a singularity a pen path may come, about rad."""

LEAP = 0.25
"""Where an arm has no numbered branches, a step this long between two samples changes one, rad."""

APPROACH_HEIGHT = 0.005
"""How far above the paper the tip stays until its path begins, m."""

INTERPOLATION_ERROR = 5e-5
"""How far the joints' interpolation may take the tip off the pen path, m."""

ROUNDING = 1.02
"""How much of a speed or acceleration limit a plan that was timed to that limit may use."""

LONGEST_PATH = 24 * 3600.0
"""The longest pen path, s. Its joint plan takes some hundreds of megabytes."""

CHUNK = 20_000
"""Knots that are checked at once, which bounds the memory needed."""

MOVE_PAPER = "Make the drawing smaller with --size, or move the paper in the cell file."
SLOW_DOWN = "Lower --speed and --accel, or move the paper away from the arm's singularities."


class Fault(Refusal):
    """A motion breaks a rule: when (s on its clock), which, and what to change."""

    def __init__(self, time: float, why: str, fix: str) -> None:
        super().__init__(f"{why}. {fix}")
        self.time, self.why, self.fix = time, why, fix

    def on(self, path: PenPath) -> Refusal:
        """Word the fault by its place on the drawing."""
        x, y, _ = 1000 * path.position.sample(self.time)[0]
        begun, strokes = int(path.strokes_begun(self.time)), len(path.stroke_times)
        if path.pen_down(self.time):
            part = f"in stroke {begun} of {strokes}"
        elif begun < strokes:
            part = f"on the way to stroke {begun + 1} of {strokes}"
        else:
            part = "after the last stroke"
        place = f"At x = {x:.1f} mm, y = {y:.1f} mm from the paper's centre, {part}"
        return Refusal(f"{place}: {self.why}. {self.fix}")


def require(holds: ArrayLike, times: Array, why: Callable[[int], str], fix: str) -> None:
    """Raise a ``Fault`` at the first sample where ``holds`` (n,) is false."""
    if not np.all(holds):
        first = int(np.argmin(holds))
        raise Fault(float(times[first]), why(first), fix)


def require_taught(cell: Cell) -> None:
    """Refuse a cell that is not fit for a real robot."""
    if not cell.taught:
        raise Refusal(
            "A real robot needs a taught cell, which tells where its pen and paper are. "
            f"Run `{TEACH_ON_ROBOT}`, then give --cell cell.yaml."
        )
    if cell.safety.speed_cap is None:
        raise Refusal(
            "A real robot needs a speed cap. Set speed_cap_m_s under `safety` in the cell file."
        )


def pen_poses(cell: Cell, path: PenPath, times: Array) -> Array:
    """Return the poses (n, 4, 4) of ``pen_tip`` in ``paper`` at ``times`` (n,) along a path."""
    rotations = path.rotation.sample(times)[0] if path.rotation else None
    return cell.upright_poses(path.position.sample(times)[0], rotations)


def samples(spline: Spline) -> Iterator[Array]:
    """Yield, in chunks, the times of a spline's knots and of the points midway between them."""
    for first in progress.tracked(range(0, len(spline.times) - 1, CHUNK), "Checking the motion"):
        knots = spline.times[first : first + CHUNK + 1]
        yield np.interp(np.arange(2 * len(knots) - 1) / 2, np.arange(len(knots)), knots)


def check_pen_path(cell: Cell, path: PenPath) -> None:
    """Check what can be seen without the arm: rest at the ends, the paper, and the speed cap."""
    if path.duration > LONGEST_PATH:
        raise Refusal(
            f"The path takes {path.duration / 3600:.3g} hours, and the limit is "
            f"{LONGEST_PATH / 3600:g}. Give its times in seconds, or split it."
        )
    for spline in filter(None, (path.position, path.rotation)):
        moving = np.abs(spline.rates[[0, -1]]).max(axis=1) > 1e-9
        require(
            ~moving,
            spline.times[[0, -1]],
            lambda _: "the path does not start and end at rest",
            "Give its first and last point zero velocity.",
        )
    for times in samples(path.position):
        _check_tip(cell, times, *path.position.sample(times)[:2])
    if cell.can_lift and cell.height_of(path.position.values[0]) < APPROACH_HEIGHT:
        fix = f"Start it at least {1000 * APPROACH_HEIGHT:g} mm up, and come down from there."
        raise Fault(0.0, "the path starts too near the paper", fix)


def _check_tip(cell: Cell, times: Array, tip: Array, velocity: Array) -> None:
    height = cell.height_of(tip)
    require(
        height > -cell.press_depth - 1e-4,
        times,
        lambda i: f"the tip goes {-1000 * height[i]:.1f} mm into the paper",
        "Keep the path at or above the paper, or set the pen's press depth in the cell file.",
    )
    on_sheet = (np.abs(tip[:, :2]) < np.array(cell.paper_size) / 2 + 1e-3).all(axis=1)
    require(
        on_sheet | (height > INK_HEIGHT),
        times,
        lambda _: "the pen is down beside the paper",
        "Make the drawing smaller with --size, or use a larger sheet.",
    )
    if cell.height_map:
        require(
            cell.height_map.covers(tip) | (height > INK_HEIGHT),
            times,
            lambda _: "the pen is down where the sheet has not been probed",
            "Run `armdraw probe` on this sheet, or make the drawing smaller with --size.",
        )
    if (cap := cell.safety.speed_cap) is not None:
        require(
            np.linalg.norm(velocity, axis=1) < ROUNDING * cap,
            times,
            lambda _: f"the tip is faster than the cell's speed cap of {1000 * cap:g} mm/s",
            "Lower --speed.",
        )


def check_joints(cell: Cell, joints: Spline, path: PenPath | None = None) -> None:
    """Check a motion as the controller will interpolate it; with ``path``, as a drawing too."""
    for times in samples(joints):
        q, rates, accelerations = joints.sample(times)
        if path is not None:
            check_branch(cell, times, q)
        _check_positions(cell, times, q)
        _check_size(cell, times, rates, cell.arm.max_velocity, "speed", "rad/s")
        _check_size(cell, times, accelerations, cell.arm.max_acceleration, "acceleration", "rad/s²")
        _check_weight(cell, times, q)
        # This comes after the limits. A path that is too fast fails here too, but the limits'
        # message is more useful.
        if path is not None:
            _check_following(cell, path, times, q)
        for pair, clearance in clearances(cell, q).items():
            why = f"there is no clearance between {pair}"
            why += ", or what that lies on" * pair.endswith("the paper")
            require(clearance > 0, times, saying(why), MOVE_PAPER)


def check_commands(cell: Cell, commands: Spline) -> None:
    """Check tuned commands against the joints' limits. The arm itself follows the plan."""
    for times in samples(commands):
        q, rates, _ = commands.sample(times)
        _check_positions(cell, times, q)
        _check_size(cell, times, rates, cell.arm.max_velocity, "commanded speed", "rad/s")


def saying(why: str) -> Callable[[int], str]:
    """Give ``require`` the same cause for every sample."""
    return lambda _: why


def check_branch(cell: Cell, times: Array, q: Array) -> None:
    """Check that the joints ``q`` (n, dof) stay on one branch, and away from singularities."""
    for name, margin in cell.margins(q).items():
        why = f"the arm comes too near its {name} singularity"
        require(np.abs(margin) > SINGULARITY_MARGIN, times, saying(why), MOVE_PAPER)
    if cell.arm.closed_form:
        branches = np.asarray(cell.arm.branch(q))
        stays = branches == branches[0]
    else:
        stays = np.abs(np.diff(q, axis=0, prepend=q[:1])).max(axis=1) < LEAP
    why = "the arm would have to change its branch to stay on the path"
    require(stays, times, saying(why), MOVE_PAPER)


def _check_following(cell: Cell, path: PenPath, times: Array, q: Array) -> None:
    pens = cell.pen_pose(q)
    miss = np.linalg.norm(pens[:, :3, 3] - path.position.sample(times)[0], axis=1)
    why = "the joints cannot keep the pen on a path that is this fast"
    require(miss < INTERPOLATION_ERROR, times, saying(why), SLOW_DOWN)
    if cell.can_lift and not cell.arm.closed_form:
        asked = pen_poses(cell, path, times)
        why = f"the pen would lean by more than pen.max_tilt_rad, {cell.max_tilt:.2g}"
        require(is_within_tilt(cell, pens, asked), times, saying(why), MOVE_PAPER)


def is_within_tilt(cell: Cell, pens: Array, asked: Array) -> NDArray[np.bool_]:
    """Tell which of the pen's poses (n, 4, 4) lean from those asked by no more than it may.

    Off the paper, that is twice as far.
    """
    most = cell.max_tilt * (1 + (cell.height_of(asked[:, :3, 3]) > INK_HEIGHT))
    return np.asarray((pens[:, :3, 2] * asked[:, :3, 2]).sum(axis=1) > np.cos(most))


def _check_positions(cell: Cell, times: Array, q: Array) -> None:
    arm = cell.arm
    inside = (q > arm.lower + LIMIT_MARGIN) & (q < arm.upper - LIMIT_MARGIN)

    def why(sample: int) -> str:
        joint = int(np.argmin(inside[sample]))
        return f"{arm.joint_names[joint]} reaches its limit, at {q[sample, joint]:.2f} rad"

    require(inside.all(axis=1), times, why, MOVE_PAPER)


def _check_weight(cell: Cell, times: Array, q: Array) -> None:
    """A UR can hold itself up in any pose. An arm from a file may be too weak."""
    if isinstance(arm := cell.arm, DescribedArm):
        torques = ROUNDING * arm.holding_torques(q, cell.gravity)
        fix = "It cannot hold the arm up. Check the masses and the joint's effort in its file."
        _check_size(cell, times, torques, arm.max_torque, "torque", "N m", fix)


def _check_size(
    cell: Cell,
    times: Array,
    values: Array,
    limits: Array,
    quantity: str,
    unit: str,
    fix: str = SLOW_DOWN,
) -> None:
    used = np.abs(values) / limits

    def why(sample: int) -> str:
        joint = int(np.argmax(used[sample]))
        return (
            f"{cell.arm.joint_names[joint]} passes its {quantity} limit of "
            f"{limits[joint]:.3g} {unit}"
        )

    require((used < ROUNDING).all(axis=1), times, why, fix)
