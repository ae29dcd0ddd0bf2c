"""Finding a sheet that an arm from a file can draw on, and a home pose above it.

A *trial* is a sheet with a home. It is judged on ever larger rings of points round its middle,
for reach, joint limits, singularities, tilt and clearance. Nothing here varies from run to run.
"""

import contextlib
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_model import se3
from armdraw_model.arrays import Array
from armdraw_model.cell import UPRIGHT, Cell
from armdraw_model.chain import chunks
from armdraw_model.clearance import clearances
from armdraw_model.sheet_trials import (
    RING,
    Trials,
    anywhere,
    as_it_is,
    at_any_level,
    mid_range,
    on_the_table,
    over_the_middle,
    over_the_rim,
    posture_in_base,
)

SCALES = np.array([0.18, 0.25, 0.35, 0.5, 0.6, 0.71, 0.85, 1.0])
"""The rings' sizes, as shares of the sheet's."""

_ENOUGH, _TOO_FEW = 6, 3  # rings, A5 and A7 of A4: to stay on the table, and to leave the level
_TRIALS, _BATCHES = 40, 3  # that are judged at once, and how often until one has every ring
_CHECKED = 12  # of those: the most whose clearance is measured
_LIMIT_ROOM, _SINGULAR_ROOM, _ROOM = 0.1, 0.06, 0.002  # rad, rad and m
_TILT_SHARE = 0.8  # of the pen's limit on the sheet, which leaves some for poses that tilt
_LAST_RESORT = 1e-3  # of merit


@dataclass(frozen=True)
class _Found:
    """A cell with its home. ``merit`` is the number of sound rings, plus less than 1 for ease."""

    cell: Cell
    merit: float

    @property
    def rings(self) -> int:
        return int(self.merit)


def with_sheet(cells: list[Cell], last_resorts: list[Cell]) -> Cell:
    """Return one of the cells, which differ in their pens, with a sheet in reach and a home.

    The sheet lies on the table if it can, else level at another height, else wherever the pen
    points. It keeps its proportions, and shrinks until all of it is in reach. The
    ``last_resorts`` are tried only if the cells get no sheet.
    """
    arm = cells[0].arm
    places = [anywhere] if not cells[0].can_lift else [on_the_table, at_any_level, anywhere]
    attempts = [(cell, place) for cell in cells for place in places]
    if arm.dof < 5:  # With no wrist to turn it, the pen points as the place needs.
        attempts.sort(key=lambda attempt: places.index(attempt[1]))
    best = _Found(cells[0], 0.0)
    for cell, place in attempts:
        if place is anywhere and best.rings > _TOO_FEW:
            break
        found = _best(cell, place, movable=True)
        best = found if found.rings > best.rings or not best.merit else best
        if best.rings >= _ENOUGH:
            break
    if last_resorts and not best.rings:
        with contextlib.suppress(Refusal):
            return with_sheet(last_resorts, [])
    if best.merit == _LAST_RESORT:
        gaps = clearances(best.cell, best.cell.arm.home)
        raise Refusal(
            f"No sheet was found that the {arm.name} can draw on, as there is no clearance between "
            f"{min(gaps, key=lambda pair: float(gaps[pair]))}. If two links may touch, list them "
            "in the cell file, as in 'may_touch: [[LINK, LINK]]'."
        )
    if not best.rings:
        raise Refusal(
            f"No sheet was found that the {arm.name} can draw on. Check the flange, the joints' "
            "axes and limits, and that the last joint moves the pen. Or give the cell file your "
            "own pen.tip_m and pen.rpy_rad, and the paper's pose. A plan then says what is wrong."
        )
    width, height = (SCALES[best.rings - 1] * np.array(best.cell.paper_size)).round(3).tolist()
    return replace(best.cell, paper_size=(width, height))


def with_home(cells: list[Cell], keep_home: bool = False) -> Cell:
    """Return the cell, of some that differ in their pens, with the home that suits its sheet best.

    A home that serves the whole sheet is kept. With ``keep_home``, any home is.
    """
    best = _Found(cells[0], 0.0)
    for cell, place in itertools.product(cells, (as_it_is, over_the_middle, over_the_rim)):
        if best.rings == len(SCALES) or (place is over_the_rim and best.rings):
            continue
        if place is as_it_is or not keep_home:
            best = max(best, _best(cell, place), key=lambda found: found.merit)
    return best.cell


def _best(cell: Cell, place: Callable[[Cell], Trials], movable: bool = False) -> _Found:
    """Return the best of the trials that ``place`` gives. The pen leans only if that gains a ring.

    The sheet of a ``movable`` cell goes where the trial has it, and an upright pen's may be small.
    """
    best = _Found(cell, 0.0)
    for leans in (False, True) if cell.can_lift and cell.arm.dof > 3 else (False,):
        if movable and best.rings >= _ENOUGH:
            break
        needed, cell = best.rings + 1.0 if best.rings else 0.0, replace(cell, pen_leans=leans)
        for papers, homes in _in_batches(cell, *place(cell)):
            for paper, q, hope, trial in itertools.islice(_judged(cell, papers, homes), _CHECKED):
                if hope <= max(best.merit, needed):
                    break
                if movable:
                    trial = replace(trial, paper_in_base=paper)
                    trial = replace(trial, table_height=trial.default_table_height)
                # Even a home that collides beats none, as a plan from it names the collision.
                merit = max(_clear_rings(trial, q) + hope % 1, _LAST_RESORT)
                if merit > max(best.merit, needed):
                    best = _Found(trial, merit)
            if best.rings == len(SCALES):
                return best
    return best


def _in_batches(cell: Cell, papers: Array, homes: Array) -> Iterator[Trials]:
    """Yield the distinct trials that have a home, the most promising first."""
    known = np.flatnonzero(np.isfinite(homes).all(axis=1))
    if not known.size:
        return
    marks = np.column_stack([papers[known, :3, 3].round(3), homes[known].round(1)]) + 0.0
    known = known[np.unique(marks, axis=0, return_index=True)[1]]
    ease = _ease(cell, homes[known])
    promise = (ease + _liking(cell, papers[known], homes[known])).round(6)
    order = known[ease > 0][np.argsort(-promise[ease > 0], kind="stable")][: _BATCHES * _TRIALS]
    for part in chunks(len(order), _TRIALS):
        yield papers[order[part]], homes[order[part]]


def _judged(cell: Cell, papers: Array, homes: Array) -> Iterator[tuple[Array, Array, float, Cell]]:
    """Yield each trial's sheet, joints (k, dof), merit if it is clear, and cell; best first."""
    posture, count = posture_in_base(cell), len(RING)
    rests = homes.repeat(count, axis=0)
    state, before = posture.start(rests), rests
    rings, ease = np.zeros(len(homes), dtype=int), _ease(cell, homes)
    is_sound, joints = np.ones(len(homes), dtype=bool), []
    for scale in SCALES:
        points = np.pad(scale * RING * cell.paper_size, ((0, 0), (0, 1)))
        targets = (papers[:, None] @ se3.make_pose(points, UPRIGHT)).reshape(-1, 4, 4)
        state[~is_sound.repeat(count)] = np.nan
        q = posture.settle(state, targets, rests)[0]
        is_sound &= np.isfinite(q).reshape(len(homes), count * cell.arm.dof).all(axis=1)
        q = np.where(np.isfinite(q), q, rests)
        facing = (posture.chain.pose(q)[:, :3, 2] * targets[:, :3, 2]).sum(axis=1)
        tilt = np.arccos(facing.clip(-1, 1)) / cell.max_tilt
        here = _ease(cell, q) * (1 - tilt / 2) * (tilt < _TILT_SHARE) * _near(q, before, 0.9)
        ring = q.reshape(-1, count, cell.arm.dof)
        here = (here.reshape(-1, count) * _near(ring, np.roll(ring, 1, axis=1), 1.1)).min(axis=1)
        is_sound &= here > 0
        ease = np.where(is_sound, np.minimum(ease, here), ease)
        rings, before = rings + is_sound, q
        joints.append(ring)
    merits = (rings + (ease + _liking(cell, papers, homes)).clip(0.01, 1.99) / 2).round(6)
    for index in np.argsort(-merits, kind="stable"):
        q = np.concatenate([homes[index, None], *(ring[index] for ring in joints[: rings[index]])])
        arm = replace(cell.arm, home=homes[index].copy())
        yield papers[index], q, float(merits[index]), replace(cell, arm=arm)


def _clear_rings(cell: Cell, q: Array) -> int:
    """Count the rings that are clear, given the home and their joints. It is -1 if home is not."""
    for some in (q[:1], q):
        gaps = np.min([np.full(len(some), np.inf), *clearances(cell, some).values()], axis=0)
        if not gaps[0] > _ROOM:
            return -1
    return int(np.append(gaps[1:] > 0, False).argmin()) // len(RING)


def _ease(cell: Cell, q: Array) -> Array:
    """Rate joints (n, dof) from 0, too near a limit or a singularity, to 1."""
    arm = cell.arm
    least = np.minimum(_LIMIT_ROOM, 0.05 + (arm.upper - arm.lower) / 20)
    plenty = np.minimum(0.6, (arm.upper - arm.lower) / 2)
    room = ((np.minimum(q - arm.lower, arm.upper - q) - least) / plenty).clip(0, 1).min(axis=1)
    return np.sqrt(room * ((posture_in_base(cell).margin(q) - _SINGULAR_ROOM) / 0.2).clip(0, 1))


def _liking(cell: Cell, papers: Array, homes: Array) -> Array:
    """Rate trials from 0 to 1: in front, face up, with the elbow high and the joints untwisted."""
    arm, root = cell.arm, cell.arm.base_link_in_base
    toward = papers[:, :3, 3] - arm.origins[0, :3, 3]
    ahead = toward @ root[:3, 0] / (np.linalg.norm(toward, axis=1) + 1e-9)
    joints = arm.chain.link_frames(homes)[1:, 3]
    heights = np.einsum("jin,ni->nj", joints - papers[:, :3, 3].T, papers[:, :3, 2]) / arm.reach
    twist = np.abs(homes - mid_range(cell)).mean(axis=1) / np.pi
    in_front = heights.min(axis=1) > 0
    liking = 0.1 * ahead + 0.1 * papers[:, 2, 2] + 0.3 * heights.mean(axis=1) - 0.2 * twist
    return np.asarray(0.3 + 0.3 * in_front + liking).clip(0, 1)


def _near(q: Array, other: Array, most: float) -> Array:
    """Tell which neighbours are so near that no jump to another branch lies between them."""
    return np.asarray(np.abs(q - other).max(axis=-1) < most)
