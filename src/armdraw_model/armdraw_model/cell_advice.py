"""What in a cell would keep a real pen off the paper, or press it too hard."""

from typing import NamedTuple

from armdraw_model.cell import Cell

POOR_FIT = {"pen": 0.0005, "paper": 0.0005, "map": 0.00015}
"""The residual, m, above which each part's fit is poor."""

_MEANING = {
    "pen": ("The pen's touches miss one point", "Check that it is held firmly, and teach again."),
    "paper": (
        "The paper's corners miss a flat rectangle",
        "Teach it again, or measure its height with `armdraw probe{}`.",
    ),
    "map": (
        "The height map misses the points that checked it",
        "Tape the sheet down, and run `armdraw probe{}` with a finer --grid.",
    ),
}


class Advice(NamedTuple):
    """What is wrong with which part of a cell, and what to do about it."""

    subject: str
    text: str
    fix: str


def poor_fit(part: str, residual: float, on_robot: bool = False) -> Advice | None:
    """Judge the fit of the ``pen``, the ``paper`` or the ``map`` by its residual, m."""
    if residual <= POOR_FIT[part]:
        return None
    what, fix = _MEANING[part]
    text = f"{what} by {1000 * residual:.2f} mm, so the pen may skip or dig in."
    return Advice(part, text, fix.format(" --target robot" * on_robot))


def advice_on(cell: Cell) -> list[Advice]:
    """List a taught cell's poor fits, and its lack of a press depth."""
    mended = {"paper"} if cell.height_map else set()
    on_robot = cell.taught_where == "on a robot"
    fits = [poor_fit(*fit, on_robot) for fit in cell.residuals.items() if fit[0] not in mended]
    advice = list(filter(None, fits))
    if cell.taught and not cell.press_depth:
        text = "There is no press depth, so the pen skips wherever the sheet lies a little low."
        command = "armdraw press-test" + " --target robot" * on_robot
        fix = f"Use a sprung pen, and find its press_depth_m with `{command}`."
        advice.append(Advice("press depth", text, fix))
    return advice
