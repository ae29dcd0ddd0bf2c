"""Whether what an earlier run learnt fits this one. A refusal names what differs."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_core.learnt import FILE, Learnt
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_trajectories.learning.law import TAPS
from armdraw_trajectories.order import Order

TIMING = ("speed", "accel", "timing", "tolerance", "lift", "park", "air", "ramp")
ARM = ("target", "robot_ip", "controller")

SAME = 1e-6
"""Numbers that differ by no more than this are the same, in SI units."""


def circumstances(order: Order, graph_settings: Mapping[str, Any], cell: Cell) -> dict[str, Any]:
    """Return what a correction depends on, by the names that a refusal gives."""
    points, tuning = np.concatenate(order.drawing.strokes), cell.tuning
    tuned = tuning and not graph_settings.get("untuned")
    return {
        **{f"--{name.replace('_', '-')}": graph_settings.get(name) for name in ARM},
        "set of gains": graph_settings.get("controller_gains", {}),
        "robot": cell.arm.name,
        "cell: its paper's pose": cell.paper_in_base.ravel().tolist(),
        "cell: its pen": [*cell.pen_in_tool.ravel().tolist(), cell.press_depth],
        "cell: its tuning": [*tuning.lag.tolist(), *tuning.delay.tolist()]
        if tuning and tuned
        else [],
        **{f"--{name}": getattr(order.options, name) for name in TIMING},
        # Any other points, or the same in another order, give other sums.
        "drawing": [
            len(order.drawing.strokes),
            *(np.sin(np.arange(len(points)) + 1) @ points).tolist(),
        ],
    }


def read_fitting(order: Order, fits: Mapping[str, Any]) -> Learnt:
    """Read what ``--learnt`` names, or refuse it. A drawing's remainder needs only its filter."""
    folder = order.options.learnt
    learnt = Learnt.read(folder)
    lengths = [list(map(len, each)) for each in (learnt.targets, learnt.corrections)]
    if len(learnt.inverse) != TAPS or lengths[0] != lengths[1]:
        raise Refusal(f"{folder}/{FILE} is not whole. Restore it, or learn anew.")
    for name, now in fits.items():
        then = learnt.fits.get(name)
        if _same(then, now) or (name == "drawing" and order.drawing.remainder_of):
            continue
        was = f"another {name}" if isinstance(now, list | dict) else f"{name} {then}, not {now}"
        raise _misfit(folder, was)
    return learnt


def require_same_paths(learnt: Learnt, folder: str, tips: list[Array]) -> None:
    """Refuse corrections whose plan was not this one, sample by sample."""
    if len(tips) != len(learnt.targets):
        raise _misfit(folder, "a drawing with other pens")
    if not all(map(_same, learnt.targets, tips)):
        raise _misfit(folder, "another cell: its speed cap, height map or force sensor differs")


def _misfit(folder: str, was: str) -> Refusal:
    return Refusal(f"{folder} was learnt for {was}. Draw as it did, or learn anew with --learn.")


def _same(then: Any, now: Any) -> bool:
    if not isinstance(now, list | np.ndarray):
        return bool(then == now)
    try:
        return np.shape(then) == np.shape(now) and np.allclose(then, now, rtol=0, atol=SAME)
    except (TypeError, ValueError):
        return False
