"""report.html for one run."""

from collections.abc import Iterator
from pathlib import PurePath

import numpy as np

from armdraw_core.pen_path import INK_HEIGHT
from armdraw_metrics.measuring.measures import WINDOW, Measures, peak
from armdraw_metrics.measuring.tracking import COST_UNITS
from armdraw_metrics.reports import plots
from armdraw_metrics.reports.circumstances import notes, warning
from armdraw_metrics.reports.contact_report import contact_sections
from armdraw_metrics.reports.drawing_svg import drawing_svg
from armdraw_metrics.reports.inspection_report import inspection_headlines, inspection_sections
from armdraw_metrics.reports.learning_report import learning_sections
from armdraw_metrics.reports.page import Section, write_page
from armdraw_metrics.reports.settings_table import shown_settings
from armdraw_metrics.storage.files import write_text
from armdraw_metrics.storage.inspection import read_inspection
from armdraw_metrics.storage.summary import Summary, compute_of, error_of, is_simulation
from armdraw_model.catalog import CATALOG

ROBOTS = {name: robot.title for name, robot in CATALOG.items()}
TARGETS = {
    "sim": "a simulated {}",
    "mock": "the driver's mock hardware for a {}",
    "virtual": "a virtual {} through the real driver",
    "robot": "a {} through its driver",
}

METHOD = Section(
    "How each figure is measured",
    "Everything comes from the measured joint states in trace.csv, never from the commands. "
    "The model in robot.urdf turns them into the pen's position, so an error in that model, "
    "such as a bent pen, is not seen.",
    table=[
        ["Figure", "Definition"],
        [
            "Ink",
            "A sample in which the pen touches, where a simulated sheet or a force sensor tells. "
            f"Else one whose tip is less than {1e3 * INK_HEIGHT:g} mm above the paper (on an arm "
            "that cannot lift, when the plan says so). Successive ones are joined by lines.",
        ],
        [
            "Path error",
            "In the paper's plane, both ways: from all ink to the nearest stroke, and from all of "
            "every stroke to the nearest ink, so that a skipped part counts. The RMS is weighted "
            "by length over both. Of an interrupted run only the first way counts: the ink error.",
        ],
        [
            "Orientation error",
            "The angle from the pen's orientation that was asked for to the measured one, while "
            "the plan draws. Where the pen's spin is free, only its tilt counts.",
        ],
        [
            "Inked",
            "The share of the strokes' length over which the pen touched. It is left out where "
            "nothing can tell, as on a robot with no force sensor.",
        ],
        [
            "Drawing time",
            "From the first ink to the last, on the robot's clock, less any pause, as for a pen. "
            "Plots and the replay use the same clock.",
        ],
        [
            "Speed, acceleration",
            f"Central differences over {1e3 * WINDOW:g} ms each way. The pen's are in the paper's "
            "plane, while it inks.",
        ],
        [
            "J_e, J_max, J_tau",
            "∫ eᵀe dt, max ‖e‖ and ∫ τᵀτ dt, where e is the planned less the measured joint "
            "angles and τ is the joints' torques. They cover the pen's path with its pen-up "
            "moves, and neither the approach nor any waiting. The simulated plant sums τᵀτ at "
            "each of its 1 ms steps.",
        ],
        ["Joint travel", "The sum of every joint's turns, in either direction."],
        [
            "Compute per cycle",
            "The time that the scheme, and a torque law in the plant's loop, spent computing for "
            "one joint state. p99 is its 99th percentile. ik computes nothing while the arm moves: "
            "it is charged its planning time, spread evenly over the cycles.",
        ],
        ["Manipulability", "√det(J Jᵀ) of the nominal arm. It is 0 at a singularity."],
    ],
)


def name_of(summary: Summary) -> str:
    """Name the drawing for a title."""
    what = str(summary.get("what") or "Drawing")
    name = f"“{what.removeprefix('text:')}”" if what.startswith("text:") else PurePath(what).name
    return name if len(name) <= 70 else name[:69] + "…"


def setting_sentence(summary: Summary) -> str:
    """Say what moved: for example "a simulated UR5 (ideal plant)"."""
    robot = ROBOTS.get(summary["robot"], summary["robot"])
    arm = TARGETS.get(str(summary.get("target")), "a {}").format(robot)
    simulated = is_simulation(summary) and summary.get("plant")
    if not simulated:
        return arm
    plant = str(summary["plant"])
    return f"{arm} ({'changed' if plant.startswith('{') else PurePath(plant).name} plant)"


def amount(value: float | None, unit: str = "") -> str:
    """Show a figure to three digits with its unit, or a dash."""
    if value is None:
        return "–"
    digits = f"{value:.0f}" if 100 <= abs(value) < 1e7 else f"{value:#.3g}"
    return f"{digits} {unit}".strip()


def write_report(run: Measures) -> None:
    """Write drawing.svg and report.html, once the run's summary holds its figures."""
    summary = run.run.summary
    write_text(run.run.folder / "drawing.svg", drawing_svg(summary, run.strokes, run.run.ink()))
    pictured = read_inspection(run.run.folder)
    sections = [
        *inspection_sections(run.run, pictured),
        *_ink_sections(run),
        *learning_sections(summary),
        *contact_sections(run),
        *_arm_sections(run),
        *_table_sections(summary),
        METHOD,
    ]
    title = f"{name_of(summary)} on the {ROBOTS.get(summary['robot'], summary['robot'])}"
    if summary.get("remainder_of"):
        title = f"The remainder of {title}"
    laws = (summary.get("scheme", "ik"), summary.get("controller", "servo"))
    unusual = ", ".join(law for law in laws if law not in ("ik", "servo"))
    if label := summary.get("label") or unusual:
        title = f"{label}: {title}"
    page = run.run.folder / "report.html"
    figures = inspection_headlines(run.run, pictured) if pictured else _headlines(run)
    write_page(page, title, _lead(run), sections, figures, warning(run), notes(summary))


def line_share(summary: Summary) -> str:
    """Show how much of the line an interrupted run drew, or else how much the pen touched."""
    if summary["drawn_share"] is not None:
        return f"{int(100 * summary['drawn_share'])}%"
    return "" if summary["inked_share"] is None else f"{round(100 * summary['inked_share'], 1):g}%"


def _headlines(run: Measures) -> dict[str, str]:
    summary, error = run.run.summary, error_of(run.run.summary)
    if not run.run.strokes:
        return {key: amount(summary[key], unit) for key, unit in COST_UNITS.items()}
    kind = "Error in the air" if run.rehearsal else "Ink error" if run.interrupted else "Path error"
    figures = {
        f"{kind}, max": amount(error.get("max"), "mm"),
        f"{kind}, RMS": amount(error.get("rms"), "mm"),
    }
    if turn := summary.get("orientation_error_deg"):
        figures["Orientation error"] = f"{turn['max']:.3f}°"
    if share := line_share(summary):
        figures["Drawn" if run.interrupted else "Inked"] = share
    return figures | {
        "Drawing time": amount(summary["draw_time_s"], "s"),
        "Peak pen speed": amount(summary["peak_speed_mm_s"], "mm/s"),
    }


def _lead(run: Measures) -> str:
    summary, count = run.run.summary, len(run.run.strokes)
    choices = [
        f"{article}{summary[key]} {key}"
        for key, article in (("scheme", "the "), ("controller", "the "), ("timing", ""))
        if summary.get(key)
    ]
    lead = f"Run on {setting_sentence(summary)}"
    if choices:
        lead += ", with " + " and ".join(filter(None, [", ".join(choices[:-1]), choices[-1]]))
    length = amount(1e3 * float(run.strokes.lengths().sum()), "mm")
    size = f" The drawing has {count} stroke{'s' * (count != 1)}, {length} long in all."
    return lead + "." + (size if count else "")


def _ink_sections(run: Measures) -> Iterator[Section]:
    if not run.run.strokes:
        return
    summary = run.run.summary
    runs = {"tip in the air" if run.rehearsal or run.raised else "measured ink": run}
    yield Section("The ink over the drawing", figure=plots.ink_figure(runs))
    if run.error is None:
        return
    factor = plots.magnification([run])
    worst = run.judged_error
    x, y = 1e3 * worst.worst_at
    way = "ink to a stroke" if worst is run.error.ink else "a stroke to the ink"
    largest = (
        f"The largest error is {amount(1e3 * worst.worst, 'mm')}, from {way}, "
        f"at ({x:.1f}, {y:.1f}) mm."
    )
    largest += " That is seen from above. The figures at the top include the height." * run.raised
    if summary.get("tolerance"):
        largest += f" The plan itself may leave the drawing by {summary['tolerance']:g} mm."
    if factor > 1:
        text = f"The ink is shown {factor:g} times as far from its stroke as it is. {largest}"
        yield Section(
            f"The error, magnified {factor:g} times", text, plots.ink_figure(runs, factor)
        )
    yield Section(
        "The error along the path",
        f"Above, how far ink strayed: {amount(1e3 * run.error.ink.worst, 'mm')} at most. Below, "
        "how near it came to each point that was asked for, which shows cut corners and gaps: "
        f"{amount(1e3 * run.error.strokes.worst, 'mm')} at worst"
        + (", where nothing was drawn yet." if run.interrupted else ".")
        + f" {largest}" * (factor == 1 and not run.interrupted),
        plots.error_figure(runs),
    )
    if turn := summary.get("orientation_error_deg"):
        text = f"The pen was at most {turn['max']:.3f}° off, and {turn['rms']:.3f}° RMS."
        yield Section("The error of the orientation", text, plots.orientation_figure(runs))
    if summary["peak_speed_mm_s"] is not None:
        text = (
            f"While drawing, the tip reached {_against(summary, 'peak_speed_mm_s', 'speed')} and "
            f"{_against(summary, 'peak_accel_mm_s2', 'accel')}. Dashed lines are the limits."
        )
        if run.interrupted:
            text += " These figures include the stop that ended the run."
        yield Section("The pen's speed", text, plots.pen_motion_figure(runs))


def _against(summary: Summary, key: str, setting: str) -> str:
    reached, limit = summary[key], summary.get(setting)
    share = f" ({reached / limit:.0%} of its limit)" if limit else ""
    return amount(reached, {"speed": "mm/s", "accel": "mm/s²"}[setting]) + share


def _arm_sections(run: Measures) -> Iterator[Section]:
    if len(run.times) < 2:
        return
    arm, trace, summary = run.run.arm, run.run.trace, run.run.summary
    rows: list[list[object]] = [
        ["Joint", "Range, rad", "Limits, rad", "Peak speed, rad/s", "Limit, rad/s", "Travel, rad"]
    ]
    margins = {}
    limits = zip(arm.joint_names, arm.lower, arm.upper, arm.max_velocity, strict=True)
    for joint, lower, upper, fastest in limits:
        low, high = trace[joint].min(), trace[joint].max()
        margins[joint] = min(low - lower, upper - high)
        spans = f"{low:.3f} to {high:.3f}", f"{lower:.2f} to {upper:.2f}"
        figures = run.peak_joint_rate(joint), fastest, run.joint_travel(joint)
        rows.append([joint, *spans, *map(amount, figures)])
    nearest = min(margins, key=margins.__getitem__)
    text = (
        f"The nearest to a limit (dashed) was {nearest}, with {margins[nearest]:.2f} rad to spare."
    )
    yield Section("The joints against their limits", text, plots.joints_figure(run), rows)
    times, values = run.manipulability
    text = (
        "Manipulability says how freely the pen can move. It is 0 at a singularity, a pose in "
        "which the arm cannot move the pen in some direction. It stayed between "
        f"{amount(values.min())} and {amount(values.max())}, and was lowest at "
        f"{times[values.argmin()]:.1f} s."
    )
    yield Section("Manipulability", text, plots.manipulability_figure({"": run}))
    if (worst := peak(run.tracking_error)) is not None:
        text = (
            f"The joints were at most {amount(1e3 * worst, 'mrad')} from the plan, at "
            f"{run.clock[np.nanargmax(run.tracking_error)]:.1f} s."
        )
        if summary["J_max"] is not None and worst > 1.001 * summary["J_max"]:
            text += (
                f" J_max is only {amount(1e3 * summary['J_max'], 'mrad')}, as it leaves out the "
                "approach and any stop."
            )
        yield Section("Joint tracking", text, plots.tracking_figure({"": run}))
    if run.torque_known:
        peaks = np.array([np.abs(trace[f"{joint}_tau"]).max() for joint in arm.joint_names])
        shares = peaks / arm.max_torque
        busiest = int(np.argmax(shares if shares.any() else peaks))
        text = f"The most loaded joint was {arm.joint_names[busiest]}, at "
        text += amount(peaks[busiest], "N m")
        text += f", {shares[busiest]:.0%} of its limit." if shares.any() else "."
        yield Section("Torques", text, plots.torque_figure(run))


def _table_sections(summary: Summary) -> Iterator[Section]:
    planned = " (with ik's planning time)" * (summary.get("scheme") == "ik")
    figures = [
        ("Planned time, with pen-up moves", summary.get("planned_time_s"), "s"),
        *[("Pauses, left out of the drawing time", summary["paused_s"], "s")]
        * bool(summary["paused_s"]),
        ("Pen down, planned", summary.get("pen_down_mm"), "mm"),
        ("Pen up, planned", summary.get("pen_up_mm"), "mm"),
        *((key, summary[key], unit) for key, unit in COST_UNITS.items()),
        ("Joint travel", summary["joint_travel_rad"], "rad"),
        (f"Compute per cycle{planned}, median", compute_of(summary), "ms"),
        (f"Compute per cycle{planned}, 99th percentile", compute_of(summary, "p99"), "ms"),
    ]
    rows = [[label, amount(value, unit)] for label, value, unit in figures]
    yield Section(
        "More figures", table=[["Figure", "Value"], *rows, ["Joint states", summary["samples"]]]
    )
    yield Section("Settings", table=[["Setting", "Value"], *shown_settings(summary).items()])
