"""trace.csv as it grows: joint states, joined with the plan's reference, which comes later."""

import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from armdraw_common.errors import Refusal
from armdraw_metrics.measuring.lines import Flags
from armdraw_metrics.recording.contact_log import ContactLog, Witnesses
from armdraw_metrics.storage.files import whole_file
from armdraw_metrics.storage.run import PEN
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell

SAME_TIME = 2e-6
"""A reference this near to a state's stamp is that state's, s."""

LONGEST_SKIP = 1.0
"""The plan's progress is filled in between two references that are nearer than this, s."""


def _formats(
    joints: Sequence[str],
    torque_known: bool,
    contact: ContactLog | None = None,
    fills: bool = False,
) -> dict[str, str]:
    return {
        "time_s": "%.6f",
        **dict.fromkeys([*joints, *PEN], "%.9f"),
        "pen_down": "%d",
        **{f"{joint}_tau": "%.7g" for joint in joints if torque_known},
        **({"tau_squared": "%.7g", "law_s": "%.3g"} if torque_known else {}),
        **(contact.formats if contact else {}),
        **({"filled": "%d"} if fills else {}),
        **{f"{joint}_ref": "%.9f" for joint in joints},
        "plan_time_s": "%.6f",
        "compute_s": "%.3g",
        "plan_pen_down": "%d",
        "has_ref": "%d",  # One digit comes last, so that a torn line never looks whole.
    }


def trace_header(cell: Cell) -> str:
    """Return the first line of a trace.csv that has no rows yet, or refuse a joint's name."""
    joints = cell.arm.joint_names
    for joint in joints:
        others = _formats([name for name in joints if name != joint], True, fills=True)
        if joint in others or re.search(r'[,"\r\n]|^[\s=+@-]|\s$', joint):
            raise Refusal(
                f"{joint!r} cannot name a column of trace.csv. Rename that joint in "
                f"{cell.arm.source}, with letters, digits and underscores."
            )
    return ",".join(_formats(joints, torque_known=False)) + "\n"


class TraceWriter:
    """Holds joint states until ``write``, which does the kinematics for many at once.

    Args:
        fills: The robot plays the plan, so the arm goes on through gaps in the states. Each
            reference between two states then gets a row of its own.

    Attributes:
        states: Append a row for each state: its time, the joints in chain order, and with
            ``torque_known`` their torques.
        error: Why the file could not be written, or empty. Its rows are then kept in memory.
    """

    def __init__(
        self,
        folder: Path,
        cell: Cell,
        torque_known: bool,
        contact: ContactLog | None = None,
        fills: bool = False,
    ) -> None:
        self.contact = contact or ContactLog(cell, Witnesses(), holds_force=False)
        self._formats = formats = _formats(cell.arm.joint_names, torque_known, self.contact, fills)
        self._fills, self._last_state = fills, list[list[float]]()
        self.states: list[list[float]] = []
        self.torque_known = torque_known
        self._cell = cell
        self._path = folder / "trace.csv"
        self._row_format = ",".join(formats.values()) + "\n"
        # Time, plan time, compute time, pen down, joints. The first row is before any state.
        self._references = np.array([[-1e18, -1, 0, 0, *np.zeros(cell.arm.dof)]])
        self._batches: list[Array] = []
        self._efforts: dict[int, tuple[float, float]] = {}
        self.error = ""
        self._unwritten = (",".join(formats) + "\n").encode()
        self._file = self._path.open("w+b", buffering=0)  # Stays readable if it is deleted.
        self.flush()

    def close(self) -> None:
        """Close the file."""
        self._file.close()

    def flush(self) -> bool:
        """Write the rows that wait, and tell whether the file is whole and in its place."""
        try:
            while self._unwritten:
                self._unwritten = self._unwritten[self._file.write(self._unwritten) :]
            if os.path.samestat(self._path.stat(), os.fstat(self._file.fileno())):
                return True
            self.error = "its trace.csv was replaced"
        except FileNotFoundError:
            self.error = "it was deleted or moved"
        except OSError as error:
            self.error = str(error.strerror).lower()
        return False

    def copy_to(self, folder: Path) -> None:
        """Write the whole trace as a new trace.csv in ``folder``."""
        (path := folder / "trace.csv").unlink(missing_ok=True)
        self._file.seek(0)
        with path.open("wb") as copy:
            shutil.copyfileobj(self._file, copy)
            copy.write(self._unwritten)

    def revise(self, folder: Path) -> None:
        """Correct the whole trace.csv in ``folder`` by what the end of the run has shown."""
        if not (columns := self.contact.in_hindsight()):
            return
        places = [([*self._formats].index(name), self._formats[name]) for name in columns]
        path = folder / "trace.csv"
        with whole_file(path) as draft, path.open() as old, draft.open("w") as new:
            new.write(next(old))
            for line, *values in zip(old, *columns.values(), strict=True):
                cells = line.split(",")
                for (place, form), value in zip(places, values, strict=True):
                    cells[place] = form % value
                new.write(",".join(cells))

    def add_references(
        self,
        times: ArrayLike,
        plan_times: ArrayLike,
        positions: ArrayLike,
        pen_down: ArrayLike,
        compute_times: ArrayLike,
    ) -> None:
        """Take where the plan wanted the arm at n states' times; ``positions`` is (n, dof)."""
        joints = np.reshape(positions, (-1, self._cell.arm.dof))
        self._batches.append(np.column_stack([times, plan_times, compute_times, pen_down, joints]))

    def _sort_references(self) -> None:
        rows, self._batches = np.vstack([self._references, *self._batches]), []
        rows = rows[np.isfinite(rows).all(axis=1)]
        self._references = rows[np.argsort(rows[:, 0], kind="stable")]

    def add_effort(self, stamp: float, squared_torque: float, computing: float) -> None:
        """Take what a plant measured at its own rate, in the cycle before a state's ``stamp``."""
        self._efforts[round(1e4 * stamp)] = (squared_torque, computing)

    def _with_efforts(self, times: Array, torques: Array) -> Array:
        """Append tau_squared and law_s. Where a plant gave none, the cycle's mean torque serves."""
        stamps = [round(1e4 * stamp) for stamp in times.tolist()]
        means = zip(stamps, (torques**2).sum(axis=1).tolist(), strict=True)
        efforts = [self._efforts.pop(stamp, (square, 0.0)) for stamp, square in means]
        return np.column_stack([torques, efforts])

    def write(self, expired: float = np.inf) -> tuple[Array, Flags]:
        """Write the states that the references have reached, and any up to time ``expired``.

        Returns:
            For those states, the tip in the ``paper`` frame, (n, 3), m, and whether it inks.
        """
        self._sort_references()
        due = max(self._references[-1, 0] + SAME_TIME, expired)
        count = next((n for n, state in enumerate(self.states) if state[0] > due), len(self.states))
        states = np.array(self.states[:count], dtype=float)
        del self.states[:count]
        if not count:
            return np.empty((0, 3)), np.empty(0, dtype=bool)
        dof, marks = self._cell.arm.dof, []
        if self._fills:
            states, filled = self._filled(states)
            count, marks = len(states), [filled]
        times, q, torques = states[:, 0], states[:, 1 : 1 + dof], states[:, 1 + dof :]
        if self.torque_known:
            torques = self._with_efforts(times, torques)
        poses = self._cell.pen_pose(q)
        tip = poses[:, :3, 3].round(9)
        planned = self._planned(times, q)
        ink, contact = self.contact.measure(times, poses, planned[:, -2] > 0)
        rows = np.column_stack([times, q, tip, ink, torques, *contact, *marks, planned])
        self._unwritten += (self._row_format * count % tuple(rows.ravel().tolist())).encode()
        self.flush()
        return tip, ink

    def _filled(self, states: Array) -> tuple[Array, Flags]:
        """Add rows between the states, and tell which those are.

        Such a row is as far from its reference as the arm was measured to be on either side.
        """
        known = np.array([*self._last_state, *states])
        self._last_state, joints = states[-1:].tolist(), slice(1, 1 + self._cell.arm.dof)
        stamps, planned = self._references[:, 0], self._references[:, 4:]
        own = np.minimum(stamps.searchsorted(known[:, 0] - SAME_TIME), len(stamps) - 1)
        matched = np.abs(stamps[own] - known[:, 0]) <= SAME_TIME
        offsets = known.copy()
        offsets[:, joints] -= planned[own]
        between = np.zeros(len(stamps), dtype=bool)
        for row in np.flatnonzero(matched[:-1] & matched[1:]):
            between[own[row] + 1 : own[row + 1]] = True
        added = np.column_stack([np.interp(stamps[between], known[:, 0], of) for of in offsets.T])
        added[:, joints] += planned[between]
        rows = np.vstack([states, added])
        order = np.argsort(rows[:, 0], kind="stable")
        return rows[order], order >= len(states)

    def _planned(self, times: Array, q: Array) -> Array:
        """Return the columns from JOINT_ref on, and forget the references that are used up."""
        references = self._references
        index = np.maximum(np.searchsorted(references[:, 0], times + SAME_TIME) - 1, 0)
        before, after = references[index], references[np.minimum(index + 1, len(references) - 1)]
        self._references = references[index[-1] :]
        exact = np.abs(times - before[:, 0]) <= SAME_TIME
        span = after[:, 0] - before[:, 0]
        skipped = ~exact & (span > 0) & (span < LONGEST_SKIP)
        fraction = np.where(skipped, (times - before[:, 0]) / np.maximum(span, SAME_TIME), 0)
        return np.column_stack(
            [
                np.where(exact[:, None], before[:, 4:], q),
                before[:, 1] + fraction * (after[:, 1] - before[:, 1]),
                np.where(exact, before[:, 2], 0),
                (before[:, 3] > 0) & (exact | (skipped & (after[:, 3] > 0))),
                exact,
            ]
        )
