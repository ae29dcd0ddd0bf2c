"""Whether a drawing whose motion has ended is ``done`` or ``flawed``. Nothing else decides that."""

from collections.abc import Iterator

import numpy as np

from armdraw_metrics.measuring.lines import fraction_along
from armdraw_metrics.measuring.measures import WINDOW, Measures
from armdraw_metrics.measuring.poses import planned_and_measured
from armdraw_metrics.recording.contact_log import BOTTOMED, DEPTH, FORCE, SENSED
from armdraw_metrics.storage.run import PEN
from armdraw_metrics.storage.summary import is_simulation

MOST_MISSED = 0.01
"""A good drawing lacks no more than this share of its line."""

NEAR = 0.001
"""Line is missing where the nearest ink is this much further off than any ink has strayed, m."""

NEARBY = 0.6
"""A robot's guard wants the tip near some place of the plan within this time each way, s."""

WOULD_STOP = "A robot would have stopped, but the simulation let this experiment run on."


def judge(run: Measures) -> tuple[str, str]:
    """Return the status and the reason, from the measurements and the summary's ``limits``."""
    if not run.run.strokes or "limits" not in run.run.summary:
        return "done", ""
    flaws = [*_ink_flaws(run), *_pressing_flaws(run)]
    if is_simulation(run.run.summary):  # A robot's guard would have let no such motion end.
        strayed, most = 1e3 * _straying(run), run.run.summary["limits"]["path_error_mm"]
        if strayed > most and not flaws:
            flaws = [f"The pen left its path by {strayed:.1f} mm, and the cell allows {most:g} mm."]
        if flaws and (strayed > most or _pressed_too_hard(run)):
            flaws.append(WOULD_STOP)
    return "flawed" if flaws else "done", " ".join(flaws)


def missed_share(run: Measures) -> float:
    """Return the share of the line over which the pen did not touch, or which it never reached."""
    if run.error is None:
        return 1.0
    asked = run.error.strokes
    unreached = asked.distances > run.error.ink.worst + NEAR
    touched = 1.0 if run.inked_share is None else run.inked_share
    return max(1 - touched, float(np.average(unreached, weights=asked.weights)))


def _ink_flaws(run: Measures) -> Iterator[str]:
    summary = run.run.summary
    if summary.get("by_key"):  # A person judges each touch, at whatever height it comes.
        return
    if summary.get("air") and not run.rehearsal:
        yield "The pen touched the paper, in a rehearsal that was to stay in the air."
        return
    if run.error is None:
        yield "The pen never followed the drawing." if run.rehearsal else "The pen left no ink."
        return
    worst = run.error.ink.worst
    if not summary.get("ramp"):  # A press test is meant to skip where it presses least.
        if (missed := round(missed_share(run), 4)) > MOST_MISSED:
            yield f"The pen missed {missed:.1%} of the line."
        else:
            worst = run.error.larger.worst
    if 1e3 * worst > (most := summary["limits"]["path_error_mm"]):
        yield f"The path error reached {1e3 * worst:.1f} mm, and the cell allows {most:g} mm."


def _pressing_flaws(run: Measures) -> Iterator[str]:
    limits, trace = run.run.summary["limits"], run.run.trace
    if run.run.flags(BOTTOMED).any():
        yield "The pen bottomed out: its spring had no travel left."
        if run.run.summary.get("feels_for_paper"):
            yield "Let the law press less, or use a stiffer spring."
    depth = 1e3 * (trace[DEPTH] if DEPTH in trace else -trace[PEN[2]]).max(initial=0)
    if depth > (most := limits["depth_mm"]):
        yield f"The pen went {depth:.1f} mm into the paper, and the cell allows {most:g} mm."
    if FORCE in trace and (force := trace[FORCE].max(initial=0)) > (most := limits["force_n"]):
        yield f"The pen pressed with {force:.1f} N, and the cell allows {most:g} N."


def _straying(run: Measures) -> float:
    """Return how far the tip left the whole planned motion, m, if that passed the cell's limit."""
    summary = run.run.summary
    rows = np.flatnonzero(run.has_reference)[:: run.lag]
    if summary.get("force") or summary.get("by_key") or not len(rows):  # It feels for its height.
        return run.error.ink.worst if run.error else 0.0
    plan, tips = (poses[:, :3, 3] for poses in planned_and_measured(run.run, rows))
    # The tip may only be late. So its distance at the same time is a bound, and no more.
    bounds, steps = np.linalg.norm(tips - plan, axis=1), np.diff(plan, axis=0, append=plan[-1:])
    worst, reach = 0.0, round(NEARBY / WINDOW)
    for row in np.argsort(-bounds):
        if bounds[row] <= max(worst, summary["limits"]["path_error_mm"] / 1e3):
            break
        near = slice(max(row - reach, 0), row + reach)
        offsets = tips[row] - plan[near]
        offsets -= fraction_along(offsets, steps[near])[:, None] * steps[near]
        worst = max(worst, float(np.linalg.norm(offsets, axis=1).min()))
    return worst


def _pressed_too_hard(run: Measures) -> bool:
    """Tell whether a limit was passed in what a robot can see: its joints, and any sensor."""
    limits, trace = run.run.summary["limits"], run.run.trace
    return bool(
        -1e3 * trace[PEN[2]].min(initial=0) > limits["depth_mm"]
        or (SENSED in trace and trace[SENSED].max(initial=0) > limits["force_n"])
    )
