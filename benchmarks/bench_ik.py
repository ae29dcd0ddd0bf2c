"""UR5 inverse kinematics beside EAIK, ik-geo, ur-analytic-ik, ssik and Robotics Toolbox.

Every solver gets the same poses, and every answer is checked by forward kinematics. Times are the
least CPU time of several rounds, in which the two solvers take turns.
"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import cast

import ik_geo
import numpy as np
import roboticstoolbox
import ssik
import ur_analytic_ik
from eaik.IK_DH import DhRobot
from numpy.typing import ArrayLike
from rows import Row

from armdraw_model import load_arm, load_cell, numerical_ik, se3
from armdraw_model.arrays import Array
from armdraw_model.ur import URArm, dh_table
from singular_poses import made_singular

ARM = cast(URArm, load_arm("ur5"))
RIGHT = 1e-6  # the largest error, in any entry of the pose, of a right answer
BATCH, SINGLE, SINGULAR, NUMERICAL = 10_000, 2_000, 300, 300  # poses
ITERATIONS, SEARCHES = 30, 100  # ik_LM's defaults, given to both

Solver = Callable[[Array], ArrayLike]


def measure() -> list[Row]:
    """Measure the batch, the single call, the singular poses and the numerical solver."""
    q = np.random.default_rng(0).uniform(-np.pi, np.pi, (BATCH, 6))
    poses = ARM.fk(q)
    a, alpha, d = dh_table(ARM.lengths).T.copy()
    eaik = DhRobot(alpha, a, d)
    return [
        _batch(eaik, poses),
        _single(eaik, list(poses[:SINGLE])),
        _singular(eaik, q[:SINGULAR]),
        _numerical(poses[:NUMERICAL], q[-NUMERICAL:]),
    ]


def _batch(eaik: DhRobot, poses: Array) -> Row:
    listed = list(poses)
    ours = [rows[~np.isnan(rows[:, 0])] for rows in ARM.ik_batch(poses)]
    _check_same(poses, ours, [_exact(answer) for answer in eaik.IK_batched(listed, 1)])
    own, peer = race(lambda: ARM.ik_batch(poses), lambda: eaik.IK_batched(listed, 1), len(poses))
    return Row(
        f"UR5 IK, all branches, {len(poses):,} poses, one thread",
        f"{own:.2f} µs a pose ({peer / own:.1f} times as fast)",
        f"EAIK batched: {peer:.2f} µs",
        "3 times as fast",
        peer >= 3 * own,
    )


def _single(eaik: DhRobot, poses: list[Array]) -> Row:
    _check_same(np.array(poses), [ARM.ik(p) for p in poses], [_exact(eaik.IK(p)) for p in poses])
    own, peer = race(lambda: [*map(ARM.ik, poses)], lambda: [*map(eaik.IK, poses)], len(poses))
    return Row(
        "UR5 IK, all branches, one pose a call",
        f"{own:.1f} µs ({peer / own:.2f} of its speed)",
        f"EAIK: {peer:.1f} µs",
        "at least 0.7 of its speed",
        peer >= 0.7 * own,
    )


def _singular(eaik: DhRobot, q: Array) -> Row:
    """A pose counts as solved if any answer is right, even one that a peer marks as inexact."""
    kinds = ("wrist", "elbow", "shoulder")
    poses = [ARM.fk(made_singular(ARM, q, kind)) for kind in kinds]
    solvers: dict[str, Solver] = {
        "ours": ARM.ik,
        "EAIK": lambda pose: eaik.IK(pose).Q,
        "ik-geo": _ik_geo(),
        "ur-analytic-ik": ur_analytic_ik.ur5.inverse_kinematics,
        "ssik": _ssik(),
    }
    shares = {}
    for name, solver in solvers.items():
        if _share_solved(solver, ARM.fk(q)) < 0.99:
            raise RuntimeError(f"{name} fails on regular poses, so it is not set up as our UR5.")
        shares[name] = [_share_solved(solver, group) for group in poses]
    texts = {name: " / ".join(f"{s:.1%}" for s in share) for name, share in shares.items()}
    return Row(
        f"singular poses solved to {RIGHT:g}, {len(q)} each: {' / '.join(kinds)}",
        texts.pop("ours"),
        "; ".join(f"{name}: {text}" for name, text in texts.items()),
        "100%",
        min(shares["ours"]) == 1,
    )


def _numerical(poses: Array, starts: Array) -> Row:
    steps = roboticstoolbox.ETS()
    for a, alpha, d in dh_table(ARM.lengths):
        kinds = roboticstoolbox.ET
        steps = steps * kinds.Rz() * kinds.tz(d) * kinds.tx(a) * kinds.Rx(alpha)
    toolbox = roboticstoolbox.Robot(steps).ets()
    tolerance = RIGHT / 2

    def ours() -> list[Array]:
        return [
            numerical_ik.solve(
                ARM, pose, q0, tolerance=tolerance, max_iterations=ITERATIONS, restarts=SEARCHES - 1
            ).q
            for pose, q0 in zip(poses, starts, strict=True)
        ]

    def theirs() -> list[Array]:
        # Its tolerance is on half the squared error, and its gain is set to ours.
        return [
            toolbox.ik_LM(
                pose, q0.copy(), ITERATIONS, SEARCHES, tolerance**2 / 2, joint_limits=False, k=0.1
            )[0]
            for pose, q0 in zip(poses, starts, strict=True)
        ]

    solved, peer_solved = (int(_right(np.array(run()), poses).sum()) for run in (ours, theirs))
    own, peer = race(ours, theirs, len(poses), rounds=3)
    return Row(
        f"numerical IK from a random start, {len(poses)} poses",
        f"{solved} solved, {own:.0f} µs each",
        f"Robotics Toolbox ik_LM: {peer_solved} solved, {peer:.0f} µs each",
        "as many solved",
        solved >= peer_solved,
    )


def _ik_geo() -> Solver:
    """ik-geo takes axes and offsets at q = 0, and rotations from there, column by column."""
    frames = ARM.chain.link_frames(np.zeros((1, 6)))[..., 0]
    zero = ARM.fk(np.zeros(6))
    points = frames[:, 3].copy()
    points[5] = points[4]  # both of the last axes pass through the wrist centre
    offsets = np.diff([np.zeros(3), *points, zero[:3, 3]], axis=0)
    robot = ik_geo.Robot.three_parallel_two_intersecting(frames[:, 2].tolist(), offsets.tolist())
    return lambda pose: [
        q for q, _ in robot.get_ik((zero[:3, :3] @ pose[:3, :3].T).tolist(), pose[:3, 3].tolist())
    ]


def _ssik() -> Solver:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "ur5.urdf")
        path.write_text(load_cell().urdf())
        robot = ssik.Manipulator.from_urdf(path, base="base_link_inertia", ee="tool0")
    return lambda pose: [solution.q for solution in robot.solve(pose, respect_limits=False)]


def _exact(answer: DhRobot) -> Array:
    return np.reshape(answer.Q, (-1, 6))[~np.array(answer.is_LS, dtype=bool)]


def _right(q: Array, poses: Array) -> Array:
    return np.abs(ARM.fk_dh(q) - poses).max(axis=(-1, -2)) < RIGHT


def _share_solved(solver: Solver, poses: Array) -> float:
    return float(np.mean([_right(np.reshape(solver(p), (-1, 6)), p).any() for p in poses]))


def _check_same(poses: Array, ours: list[Array], theirs: list[Array]) -> None:
    """Insist that all of our answers are right, and that they include each of EAIK's."""
    if not _right(np.vstack(ours), np.repeat(poses, [len(q) for q in ours], axis=0)).all():
        raise RuntimeError("One of our solutions is wrong.")
    for own, peer in zip(ours, theirs, strict=True):
        gaps = np.abs(se3.wrap(own[:, None] - peer)).max(axis=2).min(axis=0)
        if not len(peer) or gaps.max() > 1e-4:
            raise RuntimeError("EAIK's solutions are not among ours.")


def race(
    ours: Callable[[], object], theirs: Callable[[], object], count: int, rounds: int = 15
) -> tuple[float, float]:
    """Return each one's microseconds for one of ``count`` poses."""
    seconds = np.empty((rounds, 2))
    for turn in seconds:
        for side, run in enumerate((ours, theirs)):
            start = time.process_time()
            run()
            turn[side] = time.process_time() - start
    own, peer = seconds.min(axis=0) / count * 1e6
    return float(own), float(peer)
