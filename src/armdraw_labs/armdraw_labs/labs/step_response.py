"""How one joint answers a step in its command, under any law."""

from typing import Any

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_common.options import option
from armdraw_labs.joint_loop import SERVO, JointLoop, LoopOptions, Names, Response
from armdraw_labs.options import Seconds
from armdraw_labs.outcome import Outcome, Term
from armdraw_labs.plots import key_below, panels
from armdraw_metrics.reports.page import Section
from armdraw_model.arrays import Array
from armdraw_plant.physics import STEP

HOLD = 496
"""The steps for which the law holds the home pose first: a whole number of any arm's cycles."""

BAND = 0.02

EXPERIMENT = (
    "The law holds the arm in its home pose for half a second. Then one joint's command jumps by "
    f"the step, with no speed or acceleration fed forward.\n\n{SERVO}"
)
TERMS = {
    "rise_ms": Term("ms", "From 10% of the step to 90%. A dash if the joint never gets there."),
    "overshoot": Term("%", "How far the joint passes its command, as a share of the step."),
    "settling_ms": Term("ms", "From the step until the joint stays within 2% of it."),
    "final_error": Term("rad", "How far the joint is from its command at the end."),
    "saturated_ms": Term("ms", "For how long a motor gave all that it has."),
}


class Options(LoopOptions):
    """One joint's command jumps, under each law on each plant.

    Example: armdraw lab step-response --controllers pd,my_law.py --step 0.01 --joint 2
    """

    plants: Names = option(["ideal", "realistic"], "Each is ideal, realistic or a plant file.")
    step: float = option(0.1, "The jump, rad.", ge=-1, le=1)
    duration: Seconds = option(0.4, "How long the answer is followed, s.")


def run(options: Options) -> Outcome:
    """Give each loop the step."""
    if abs(options.step) < 1e-6:
        raise Refusal("--step is too small to measure. Give at least 1e-6 rad, either way.")
    responses = {case: _respond(loop, options) for case, loop in options.loops().items()}
    results = {case: _figures(each, options.step) for case, each in responses.items()}
    settled = {case: row["settling_ms"] for case, row in results.items() if row["settling_ms"]}
    finding = f"No case settles within {BAND:.0%} of the step in {options.duration:g} s."
    if settled:
        first = min(settled, key=settled.__getitem__)
        finding = f"{first} is the first to settle, after {settled[first]:.0f} ms."
        if unsettled := [case for case in results if case not in settled]:
            finding += f" These do not settle in {options.duration:g} s: {', '.join(unsettled)}."
    tables = {
        case: {"time_s": _times(each), "angle_rad": each.angle, "torque_nm": each.applied}
        for case, each in responses.items()
    }
    return Outcome(finding, results, [_section(responses, options)], tables, EXPERIMENT, TERMS)


def _respond(loop: JointLoop, options: Options) -> Response:
    """Return the response from the first step in which the law can know of the jump."""
    steps = HOLD + round(options.duration / STEP)
    command = np.zeros((3, steps + 1))
    command[0, HOLD + (loop.law == "servo") :] = options.step  # Its command is for a cycle's end.
    return Response(*(column[HOLD:] for column in loop.respond(command, np.zeros(steps))))


def _times(response: Response) -> Array:
    return np.round(STEP * np.arange(len(response.angle)), 9)


def _figures(response: Response, step: float) -> dict[str, Any]:
    share, times = response.angle / step, 1000 * _times(response)
    furthest, outside = np.maximum.accumulate(share), np.abs(share - 1) > BAND

    def reaches(level: float) -> float:
        after = int(np.searchsorted(furthest, level))
        pair = slice(max(after - 1, 0), after + 1)
        return float(np.interp(level, share[pair], times[pair]))

    return {
        "rise_ms": reaches(0.9) - reaches(0.1) if furthest[-1] >= 0.9 else None,
        "overshoot": 100 * max(float(furthest[-1]) - 1, 0.0),
        "settling_ms": None if outside[-1] else float(times[outside].max(initial=0) + 1000 * STEP),
        "final_error": abs(float(response.angle[-1]) - step),
        "saturated_ms": 1000 * STEP * int(response.saturated.sum()),
    }


def _section(responses: dict[str, Response], options: Options) -> Section:
    figure, (angle, torque) = panels("Angle from home, rad", "Torque, N m", height=3.8)
    plants = len(options.plants)
    for number, (case, each) in enumerate(responses.items()):
        style = f"C{number // plants}" + ("-", "--", "-.", ":")[number % plants % 4]
        angle.plot(_times(each), each.angle, style, label=case)
        torque.plot(_times(each), each.applied, style)
    angle.axhline(options.step, color="k", ls=":", label="command")
    key_below(figure, angle)
    text = "The joint's angle, and its motor's torque."
    if any(each.saturated.any() for each in responses.values()):
        text += (
            " Where the torque is flat, the motor is at its limit. The loop is then not linear, "
            "and a smaller --step would have another shape."
        )
    return Section("The step", text, figure)
