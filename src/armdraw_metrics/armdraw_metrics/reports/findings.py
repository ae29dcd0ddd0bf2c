"""Sentences about a comparison, computed from its runs' summaries."""

from collections.abc import Callable, Mapping

from armdraw_metrics.reports.circumstances import ending
from armdraw_metrics.reports.report import amount
from armdraw_metrics.storage.summary import COMPLETE, Summary, compute_of, error_of

Summaries = Mapping[str, Summary]

LAWS = {
    "pd": ("needs no model: it acts on the error alone, so gravity must bend it off its path", ""),
    "pd-gravity": ("adds the model's weight, so that no error is needed to hold the arm up", "pd"),
    "computed-torque": (
        "adds the model's inertia and Coriolis forces, so that no error is needed to accelerate "
        "either, as far as the model is right",
        "pd-gravity",
    ),
    "adaptive": (
        "corrects its model as it moves, which pays where the model is wrong, as with an unknown "
        "payload",
        "computed-torque",
    ),
    "impedance": (
        "is soft along the sheet's normal, so that the pen presses evenly on a sheet that is not "
        "flat. Its joints leave the plan on purpose",
        "",
    ),
    "servo": ("is the robot's own position loop", ""),
}
"""What each law is for, and the law that it sets out to improve on."""

SCHEMES = {
    "ik": "solves inverse kinematics for the whole path beforehand, and sends the joint angles as "
    "one trajectory. It needs no quick computer, so it is the one to use unless the pen must "
    "react to something",
    "resolved-rate": "works in every cycle: it inverts the Jacobian, the matrix that turns joint "
    "speeds into the pen's, to get the wanted pen speed and to correct the measured error. "
    "Use it to hold a force",
    "jacobian-transpose": "needs no inverse: in every cycle it takes small steps along the "
    "Jacobian's transpose, each of which reduces the pen's error. With only one step a cycle, as "
    "in textbooks, it trails the path. It is for study",
}
"""How each scheme turns the pen's path into joint commands."""


def max_error(summary: Summary) -> float | None:
    """Return the largest error, as the run's own report gives it, mm."""
    return error_of(summary).get("max")


def _max_turn(summary: Summary) -> float | None:
    return (summary.get("orientation_error_deg") or {}).get("max")


def ranking(summaries: Summaries, with_joints: bool = False) -> str:
    """Say which runs did best and worst. Only those that are done are ranked."""
    done = {label: summary for label, summary in summaries.items() if summary["status"] == "done"}
    sentences = [
        _spread(done, "The largest path error", max_error, "mm"),
        _spread(done, "The largest error of the orientation", _max_turn, "degrees"),
        _spread(done, "The drawing time", lambda summary: summary["draw_time_s"], "s"),
    ]
    if with_joints:
        sentences += [
            _spread(done, "The highest joint speed", lambda run: run["peak_rate_rad_s"], "rad/s"),
            _spread(done, "Joint travel", lambda run: run["joint_travel_rad"], "rad"),
        ]
    if _differ(summaries, "controller"):
        sentences.append(_spread(done, "The effort J_tau", lambda run: run["J_tau"], "N² m² s"))
    else:
        timed = {label: run for label, run in done.items() if run.get("scheme") != "ik"}
        sentences.append(_spread(timed, "The median compute in a cycle", compute_of, "ms"))
    only = "Only the runs that were done are ranked." * (0 < len(done) < len(summaries))
    return " ".join(filter(None, [only, *sentences]))


def recommendation(summaries: Summaries) -> str:
    """Name the run to choose: the first of those that are done and about as exact as any."""
    errors = {
        label: error
        for label, run in summaries.items()
        if run["status"] == "done" and (error := max_error(run)) is not None
    }
    if not errors:
        return "None is recommended, as no run was done with ink to judge."
    least = min(errors.values())
    best = next(label for label, error in errors.items() if error <= 1.05 * least + 0.002)
    rank = "the smallest" if errors[best] == least else "about the smallest"
    text = (
        f"For this drawing, choose {best}: its largest error, {amount(errors[best], 'mm')}, is "
        f"{rank} of the runs that were done."
    )
    times = {label: summaries[label]["draw_time_s"] or 0 for label in errors}
    if times[quickest := min(times, key=times.__getitem__)] < 0.9 * times[best]:
        text += (
            f" If {amount(errors[quickest], 'mm')} will do, {quickest} takes "
            f"{amount(times[quickest], 's')} in place of {amount(times[best], 's')}."
        )
    return text


def what_each_scheme_is(summaries: Summaries) -> str:
    """Give a paragraph to each scheme, if the runs differ in theirs."""
    if not _differ(summaries, "scheme"):
        return ""
    schemes = dict.fromkeys(run["scheme"] for run in summaries.values() if "scheme" in run)
    paragraphs = [f"{name} {SCHEMES.get(name, 'is a scheme of your own')}." for name in schemes]
    return "\n\n".join(["A scheme turns the pen's path into commands for the joints.", *paragraphs])


def why_each_law(summaries: Summaries) -> str:
    """Give a paragraph to each law that is compared: what it is for, and what it bought here."""
    if not _differ(summaries, "controller"):
        return ""
    by_law = {
        run["controller"] if run["controller"] in LAWS else label: run
        for label, run in summaries.items()
        if "controller" in run
    }
    errors = {law: run["J_e"] for law, run in by_law.items() if run["status"] in COMPLETE}
    paragraphs = []
    for law in sorted(by_law, key=lambda law: [*LAWS, law].index(law)):
        purpose, rival = LAWS.get(law, ("is a plugin", "computed-torque"))
        while rival and not errors.get(rival):
            rival = LAWS[rival][1]
        run, text = by_law[law], f"{law} {purpose}."
        if errors.get(law) is not None:
            text += f" Its J_e was {amount(errors[law], 'rad² s')}"
            if rival and errors[law]:
                text += f", {_relative(errors[law] / errors[rival])} {rival}'s"
            inked = max_error(run) is not None
            text += f", and its path error {amount(max_error(run), 'mm')}." if inked else "."
        if ending(run):
            text += f" Its run {ending(run)}"
        paragraphs.append(text)
    return "\n\n".join(paragraphs)


def _differ(summaries: Summaries, key: str) -> bool:
    return len({str(summary[key]) for summary in summaries.values() if key in summary}) > 1


def _relative(ratio: float) -> str:
    if 1 / 1.05 < ratio < 1.05:
        return "about the same as"
    if ratio < 1:
        return f"{amount(1 / ratio)} times smaller than"
    return f"{amount(ratio)} times as large as"


def _spread(
    summaries: Summaries, what: str, figure: Callable[[Summary], float | None], unit: str
) -> str:
    values = {
        label: value for label, run in summaries.items() if (value := figure(run)) is not None
    }
    if not values:
        return ""
    low, high = min(values, key=values.__getitem__), max(values, key=values.__getitem__)
    if len(values) == 1:
        return f"{what} was {amount(values[low], unit)}, under {low}."
    if values[high] <= 1.02 * values[low]:
        return f"{what} was {amount(values[low], unit)} for each, within 2%."
    return (
        f"{what} ranged from {amount(values[low], unit)} under {low} to "
        f"{amount(values[high], unit)} under {high}."
    )
