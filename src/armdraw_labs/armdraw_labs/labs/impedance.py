"""How evenly the pen presses on a warped sheet, by the stiffness along the sheet's normal."""

from pathlib import Path

import numpy as np

from armdraw_artwork.drawing import Drawing
from armdraw_common.options import option
from armdraw_controllers.impedance import ImpedanceGains
from armdraw_labs.options import LabOptions, Series
from armdraw_labs.outcome import Outcome, Term
from armdraw_labs.plots import key_below, panels
from armdraw_labs.simulation import Reference, Rig
from armdraw_metrics.reports.page import Section
from armdraw_model import load_cell
from armdraw_model.arrays import Array
from armdraw_plant.contact import pressing_force
from armdraw_plant.plant_settings import load_plant_settings
from armdraw_plant.surface import read_surface
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.planner import plan_path
from armdraw_trajectories.profiles import quintic

SHIPPED = ImpedanceGains()

APPROACH = 1.2
"""How long the arm takes from its home pose to the line, s."""

EXPERIMENT = (
    "The UR5 draws a line across a sheet that is not flat, with a sprung pen. Its plan is for a "
    "flat sheet, and it has no force sensor.\n\nThe law computed-torque holds the planned height. "
    "The law impedance is as stiff in the sheet's plane. Along its normal it pushes with "
    "F + k (z − z₀) and a damper, where F is the press, k the stiffness, z the tip's height, and "
    f"z₀ is {1000 * SHIPPED.reach:g} mm under the plan. The pen's spring k_p is in series with k, "
    "so a bump of height h changes the force by h k k_p / (k + k_p).\n\nThe joints' friction is "
    "as strong at the tip as the pen's force. The law learns it, and cancels it."
)
TERMS = {
    "inked": Term("%", "The share of the line on which the pen touches."),
    "mean_force": Term("N", "The pen's force, averaged over the line."),
    "force_spread": Term("N", "Its standard deviation."),
    "peak_force": Term("N", "Its largest value."),
    "line_error_mm": Term("mm", "How far the tip leaves the line, in the sheet's plane."),
}


class Options(LabOptions):
    """The UR5 draws a line across a warped sheet, stiffly, and then ever softer along its normal.

    Example: armdraw lab impedance --stiffness 10,300 --press 1
    """

    stiffness: Series = option([10_000, 1000, 100], "The values of k to try, N/m.")
    press: float = option(SHIPPED.press, "F, N.", ge=0, le=10)
    damping: float = option(SHIPPED.damping, "Along the normal, N s/m.", ge=0, le=2000)
    learn_friction: bool = option(True, "Learn the joints' friction, and cancel it.")
    plant: str = option("warped", "warped, or a plant file with a surface of your own.")
    length: float = option(240, "Of the line, mm.", ge=5, le=290)
    speed: float = option(60, "The pen's, mm/s.", ge=2, le=200)


def run(options: Options) -> Outcome:
    """Draw the line under computed torque, and under impedance with each stiffness."""
    cell, plant = load_cell(robot="ur5"), load_plant_settings(options.plant).with_contact()
    line = Drawing([options.length / 2000 * np.array([[-1.0, 0], [1, 0]])], [""])
    path = plan_path(line, DrawingOptions(speed=options.speed), cell)
    period = 1 / cell.arm.rate_hz
    times = np.arange(0, path.position.times[-1], period)
    q = cell.joints_for(cell.upright_poses(path.position.sample(times)[0]), cell.arm.home)
    before = np.arange(0, APPROACH, period)
    shares = quintic(0, 1, APPROACH).sample(before)[0][:, None]
    approach = cell.arm.home + shares * (q[0] - cell.arm.home)
    reference = Reference(np.append(before, APPROACH + times), np.vstack([approach, q]))
    gains = options.model_dump(include={"press", "damping", "learn_friction"})
    cases: dict[str, tuple[str, dict]] = {"computed-torque": ("computed-torque", {})} | {
        f"impedance-{k:g}": ("impedance", gains | {"stiffness": k}) for k in options.stiffness
    }
    tables, results = {}, {}
    for case, (law, own) in cases.items():
        trace = Rig(cell, plant).run(law, own, reference)
        drawing = path.pen_down(trace.times - APPROACH)
        x, y, z = (tips := cell.pen_pose(trace.q[drawing])[:, :3, 3]).T
        sheet = read_surface(Path(plant.surface)).at(tips) if plant.surface else 0 * z
        force = np.array([pressing_force(depth, plant) for depth in np.maximum(sheet - z, 0)])
        tables[case] = {"x_m": x, "y_m": y, "tip_z_m": z, "sheet_z_m": sheet, "force_n": force}
        results[case] = _figures(force, np.abs(np.gradient(x)), y)
    softest = f"impedance-{min(options.stiffness):g}"
    stiff, soft = results["computed-torque"], results[softest]
    finding = (
        f"Computed torque inks {stiff['inked']:.0f}% of the line. With a stiffness of "
        f"{min(options.stiffness):g} N/m along the normal, impedance inks {soft['inked']:.0f}%, "
        f"and presses with {soft['mean_force']:.1f} ± {soft['force_spread']:.2f} N."
    )
    return Outcome(finding, results, [_section(tables)], tables, EXPERIMENT, TERMS)


def _figures(force: Array, lengths: Array, aside: Array) -> dict[str, float]:
    mean = float(np.average(force, weights=lengths))
    return {
        "inked": 100 * float(np.average(force > 0, weights=lengths)),
        "mean_force": mean,
        "force_spread": float(np.sqrt(np.average((force - mean) ** 2, weights=lengths))),
        "peak_force": float(force.max()),
        "line_error_mm": 1000 * float(np.abs(aside).max()),
    }


def _section(tables: dict[str, dict[str, Array]]) -> Section:
    figure, (height, force) = panels("Height, mm", "Force, N", xlabel="along the line, mm")
    for case, table in tables.items():
        height.plot(1000 * table["x_m"], 1000 * table["tip_z_m"], label=case)
        force.plot(1000 * table["x_m"], table["force_n"])
    height.plot(1000 * table["x_m"], 1000 * table["sheet_z_m"], "k:", label="the sheet")
    key_below(figure, height)
    text = (
        "The tip's height is that of the unloaded pen, so its depth under the sheet compresses "
        "the spring. The softer the law, the more closely the tip follows the sheet's shape."
    )
    return Section("Across the sheet", text, figure)
