"""Arms from files: batched IK beside Robotics Toolbox's ik_LM, planning time, and their Batmen.

The published descriptions are those of the example-robot-data package. Times are CPU times.
"""

import tempfile
import time
from pathlib import Path

import numpy as np
import pinocchio
import roboticstoolbox
from bench_ik import RIGHT, race
from rows import Row

import armdraw
from armdraw_common.errors import Refusal
from armdraw_model import load_arm, load_cell
from armdraw_model.arrays import Array
from armdraw_model.batch_ik import one_turn
from armdraw_model.cell import Cell
from armdraw_schemes.planning.joint_plan import make_plan
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.planner import plan_path
from armdraw_trajectories.sources import load_drawing
from published_arms import PUBLISHED, published_cell, published_file
from random_arms import random_arm

UR5 = "ur_description/urdf/ur5_robot.urdf", "tool0"
SEEDS = 5
WORDS = "text:" + "\n".join(["Sphinx of black quartz, judge my vow"] * 8)


def measure() -> list[Row]:
    """Measure IK, planning, the published arms' ink, and a sweep of random arms."""
    with tempfile.TemporaryDirectory() as folder:
        cells = {name: published_cell(Path(folder), name) for name in PUBLISHED}
        panda = load_cell(cells["Panda"])
        return [
            *(_batch("Panda", *PUBLISHED["Panda"], batch) for batch in (1000, 100)),
            *(_batch("UR5", *UR5, batch) for batch in (1000, 100)),
            _planning(panda, "two letters", "text:Hi"),
            _planning(panda, "Batman", "batman"),
            _planning(panda, "eight lines of text", WORDS),
            _ink(cells),
            _random(Path(folder)),
        ]


def _batch(name: str, file: str, flange: str, batch: int) -> Row:
    """Both keep within the limits, and Pinocchio judges both. ik_LM's default gain is slower."""
    path = published_file(file)
    arm, model = load_arm(path, flange), pinocchio.buildModelFromUrdf(str(path))
    low, high = one_turn(arm.lower, arm.upper)
    poses = arm.fk(np.random.default_rng(1).uniform(low, high, (batch, arm.dof)))
    steps, kinds = roboticstoolbox.ETS(), roboticstoolbox.ET
    for origin, *limits in zip(arm.origins, low, high, strict=True):
        steps = steps * kinds.SE3(origin.copy()) * kinds.Rz(qlim=limits)
    toolbox = roboticstoolbox.Robot(steps * kinds.SE3(arm.tool_in_link.copy())).ets()
    data, frame = model.createData(), model.getFrameId(flange)

    def theirs() -> Array:
        return np.array([toolbox.ik_LM(pose, tol=RIGHT**2 / 8, k=0.1).q for pose in poses])

    def solved(answers: Array) -> int:
        count = 0
        for q, pose in zip(answers, poses, strict=True):
            pinocchio.framesForwardKinematics(model, data, np.pad(q, (0, model.nq - arm.dof)))
            reached = arm.base_link_in_base @ data.oMf[frame].homogeneous
            count += np.abs(reached - pose).max() < RIGHT and all(
                (q >= arm.lower) & (q <= arm.upper)
            )
        return count

    own_count, peer_count = solved(arm.ik_batch(poses)[:, 0]), solved(theirs())
    own, peer = race(lambda: arm.ik_batch(poses), theirs, batch, rounds=5)
    return Row(
        f"numerical IK of {batch:,} poses within the limits, {name} from its URDF",
        f"{own_count} solved, {own:.0f} µs each",
        f"Robotics Toolbox ik_LM: {peer_count} solved, {peer:.0f} µs each",
        "faster, with as many solved",
        own < peer and own_count >= peer_count,
    )


def _plan(cell: Cell, what: str) -> tuple[float, float]:
    """Return how long a drawing takes to time, solve and check, and how long to draw, s."""
    options = DrawingOptions().for_cell(cell)
    drawing = load_drawing(what, options, cell.paper_size, cell)
    began = time.process_time()
    plan = make_plan(cell, plan_path(drawing, options, cell), cell.arm.home)
    return time.process_time() - began, plan.path.duration


def _planning(cell: Cell, name: str, what: str) -> Row:
    planning, drawing = min(_plan(cell, what) for _ in range(3))
    return Row(
        f"planning and checking {name} for the Panda",
        f"{planning:.2f} s ({drawing / planning:.0f} times as fast)",
        f"drawing it: {drawing:.0f} s",
        "50 times as fast",
        drawing >= 50 * planning,
    )


def _ink(cells: dict[str, Path]) -> Row:
    runs = {name: armdraw.simulate("batman", cell=cell).summary for name, cell in cells.items()}
    errors = {name: run["path_error_mm"]["max"] for name, run in runs.items()}
    return Row(
        "Batman's largest path error on the ideal plant, with no setting but the flange",
        "; ".join(f"{name}: {error:.3f} mm" for name, error in errors.items()),
        "",
        "0.1 mm",
        max(errors.values()) <= 0.1 and all(run["status"] == "done" for run in runs.values()),
    )


def _random(folder: Path) -> Row:
    counts = {False: 0, True: 0}
    for skew in counts:
        for dof, seed in np.ndindex(6, SEEDS):
            try:
                _plan(load_cell(robot=random_arm(folder, dof + 2, seed + 10, skew)), "batman")
            except Refusal:
                continue
            counts[skew] += 1
    return Row(
        "random arms of 2 to 7 joints that get a sheet, and a checked plan of Batman",
        f"{counts[False]} of {6 * SEEDS} with usual axes, and {counts[True]} with any axes",
        "",
        "",
        None,
    )
