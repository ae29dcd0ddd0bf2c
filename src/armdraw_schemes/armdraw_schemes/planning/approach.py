"""A checked way from wherever the arm is to where the pen path starts."""

import functools
from collections.abc import Iterator

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_core.spline import Spline
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_model.clearance import backing
from armdraw_schemes.planning.check import (
    APPROACH_HEIGHT,
    LIMIT_MARGIN,
    Fault,
    check_joints,
    require,
)
from armdraw_schemes.planning.moves import joint_move, rise

LONGEST_ON_ROBOT = np.radians(90)
"""The most that any joint of a real robot may turn on its way to the paper, rad."""

DETOUR_HEIGHT, DETOUR_SHARE = 0.2, 0.28
"""How high above the paper a detour passes, m, or on a small arm this share of its reach."""

TURN = 2 * np.pi


def nearest_turns(cell: Cell, q: Array, start: Array) -> Array:
    """Return the whole turns, rad, that bring a motion ``q`` (n, dof) nearest to ``start``.

    It prefers turns that keep the motion within the joints' limits.
    """
    fewest = np.ceil((cell.arm.lower + LIMIT_MARGIN - q.min(axis=0)) / TURN)
    most = np.floor((cell.arm.upper - LIMIT_MARGIN - q.max(axis=0)) / TURN)
    nearest = np.round((start - q[0]) / TURN)
    return TURN * np.where(fewest <= most, np.clip(nearest, fewest, most), nearest)


def plan_approach(cell: Cell, start: Array, end: Array, real: bool) -> Spline:
    """Find a way between two sets of joint angles, or refuse and say how to jog the arm.

    On a ``real`` robot it also refuses a long way, because the user could not foresee it.
    """
    whys = []
    for route in _routes(cell, start, end):
        try:
            approach = functools.reduce(Spline.then, route)
            check_joints(cell, approach)
            _check_height(cell, approach)
        except Fault as fault:
            whys.append(fault.why)
            continue
        turns = np.abs(np.diff(approach.values, axis=0)).sum(axis=0)
        if not real or turns.max() <= LONGEST_ON_ROBOT:
            return approach
        whys.append(
            f"{cell.arm.joint_names[int(turns.argmax())]} would turn "
            f"{np.degrees(turns.max()):.0f}°, and a real robot's approach is limited to "
            f"{np.degrees(LONGEST_ON_ROBOT):.0f}°"
        )
    angles = ", ".join(f"{angle:.0f}°" for angle in np.degrees(end))
    raise Refusal(
        f"There is no safe way from the arm's pose to the paper: {whys[0]}. Jog the arm until "
        f"the pen points at the paper from a hand's width above it, near joint angles {angles}."
    )


def _routes(cell: Cell, start: Array, end: Array) -> Iterator[list[Spline]]:
    """Yield ways to try as lists of legs: straight first, then ever higher detours."""
    first = _rise_if_possible(cell, start) if _over_paper(cell, start[None])[0] else None
    legs, here = ([first], first.values[-1]) if first else ([], start)
    yield [*legs, joint_move(cell, here, end)]
    if not cell.can_lift:
        return
    height = min(DETOUR_HEIGHT, DETOUR_SHARE * cell.arm.reach)
    above = _rise_if_possible(cell, end, height)
    via = above.values[-1] if above else end
    down = joint_move(cell, via, end)
    yield [*legs, joint_move(cell, here, via), down]
    if up := _rise_if_possible(cell, start, height):
        yield [up, joint_move(cell, up.values[-1], via), down]
    if not cell.arm.closed_form:  # Nothing tells which of its joints is a shoulder.
        return
    # Raise the upper arm first, turn the other joints up there, and come down last.
    raised = [np.concatenate([q[:1], [via[1] - _lean(via[1])], q[2:]]) for q in (here, via)]
    corners = [here, *raised, via]
    yield [*legs, *map(functools.partial(joint_move, cell), corners, corners[1:]), down]


def _lean(shoulder_lift: float) -> float:
    """Return how far the upper arm leans from upright, rad."""
    return (shoulder_lift + np.pi / 2 + np.pi) % TURN - np.pi


def _rise_if_possible(cell: Cell, start: Array, *height: float) -> Spline | None:
    try:
        return rise(cell, start, *height)
    except Fault:
        return None


def _over_paper(cell: Cell, q: Array) -> np.ndarray:
    """Tell which joint angles (n, dof) put the tip within a hand's width of the sheet's backing."""
    if not cell.can_lift:
        return np.zeros(len(q), dtype=bool)
    tips, (lower, upper) = cell.pen_pose(q)[:, :2, 3], backing(cell)
    return np.asarray(((tips > lower[:2] - 0.1) & (tips < upper[:2] + 0.1)).all(axis=1))


def _check_height(cell: Cell, approach: Spline) -> None:
    """Require that the tip stays off the paper and the table, or leaves them, and is never deep."""
    if not cell.can_lift:
        return
    tips = cell.pen_pose(approach.values)[:, :3, 3]
    levels = tips @ cell.paper_in_base[2, :3] + cell.paper_in_base[2, 3]
    require(
        levels > min(cell.table_height + APPROACH_HEIGHT, levels[0], levels[-1]) - 1e-4,
        approach.times,
        lambda _: "the pen would scrape the table",
        "Jog it clear.",
    )
    heights = cell.height_of(tips)
    # A pen that felt for a low sheet may have been left down there.
    deepest = -max(cell.press_depth + 2 * cell.safety.max_dig, cell.max_depth(feeling=True))
    lowest = np.minimum(np.maximum.accumulate(np.maximum(heights, deepest)), APPROACH_HEIGHT) - 1e-4
    require(
        (heights > lowest) | ~_over_paper(cell, approach.values),
        approach.times,
        lambda _: "the pen would scrape the paper, or what that lies on",
        "Jog it clear.",
    )
