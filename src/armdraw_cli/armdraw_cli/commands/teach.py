"""armdraw teach."""

import contextlib
import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from armdraw_bringup.domain import claim_domain, given_domain
from armdraw_bringup.graph import describe_arm
from armdraw_bringup.processes import Processes
from armdraw_bringup.run_spec import RunSpec, resolve
from armdraw_bringup.settings import Settings
from armdraw_cli.calibration import calibrated
from armdraw_cli.cell_to_write import keep_real_teaching, robot_key, writable_cell_file
from armdraw_cli.flags import all_but, with_settings
from armdraw_cli.teaching import AVERAGING, FEWEST_JOINTS, Lesson, Person, Rehearsal
from armdraw_common.errors import Refusal
from armdraw_common.printing import shell_word
from armdraw_common.yaml_file import read_yaml
from armdraw_model import load_cell
from armdraw_model.arrays import Array
from armdraw_model.cell import Cell
from armdraw_model.cell_advice import advice_on
from armdraw_model.identity import is_real, require_software, robot_address

if TYPE_CHECKING:
    from armdraw_cli.nodes.listener import Listener

DEFAULT_SPEED_CAP = 100.0
HIGHEST_SPEED_CAP = 2000.0
"""Both in mm/s."""

SIMULATED = (
    "This is a rehearsal. A cell taught in simulation describes the simulator, not your robot: "
    "before you draw on a robot, teach it there with --target robot."
)
BY_HAND = (
    "teach never moves the arm: you do, by hand or from its pendant. "
    "Ctrl-C stops, and keeps what was saved."
)

TAKES = ("cell", "target", "robot", "robot_ip", "plant", "paper")
FOR_THE_DRIVER = ("headless", "driver_args", "steady_readings")


@with_settings(*all_but(*TAKES, *FOR_THE_DRIVER))
def command(
    settings: Settings,
    only: Annotated[
        Literal["pen", "paper", "poses"] | None,
        typer.Option(help="Teach one part and keep the rest. poses are those of place-and-draw."),
    ] = None,
    speed_cap: Annotated[
        float | None,
        typer.Option(
            help=f"The tip's top speed, mm/s. Default: the file's, else {DEFAULT_SPEED_CAP:g}."
        ),
    ] = None,
    freedrive: Annotated[
        bool,
        typer.Option("--freedrive", help="Switch freedrive on through the driver, for the lesson."),
    ] = False,
) -> None:
    """Measure the pen's tip and the paper's pose with the arm, into a cell file.

    You touch one point with the pen held five ways, and then the paper's corners.

    Example: armdraw teach --cell cell.yaml --target robot
    """
    file, on_robot = writable_cell_file(settings.cell, "teach"), settings.target.may_be_physical
    saved = (read_yaml(file) if file.exists() else None) or {}
    if freedrive and not on_robot:
        raise Refusal("--freedrive is for a robot. Add --target robot, or leave it out.")
    spec = _for_teaching(settings.changed(cell=str(file) if saved else None))
    given = spec.cell
    if freedrive and not given.arm.robot.series:
        raise Refusal("--freedrive needs a UR's driver. Leave it out, and jog the arm its own way.")
    pen = saved.get("pen") or {}
    if only == "paper" and not pen.get("tip_m"):
        raise Refusal(
            f"{file} has no pen yet, and the paper is measured with it. Leave out --only."
        )
    if only == "poses" and on_robot and not given.taught:
        raise Refusal(f"The poses are on the paper, which {file} lacks. First leave out --only.")
    if only in (None, "pen") and given.arm.dof < FEWEST_JOINTS:
        raise Refusal(
            f"With {given.arm.dof} joints, the {given.arm.name} cannot turn its pen about one "
            f"point. Measure the tip, write it in {file} as pen.tip_m with 'taught: on a robot', "
            "and give --only paper."
        )
    cap = _speed_cap(speed_cap, given)

    print(BY_HAND if on_robot else SIMULATED, flush=True)
    with contextlib.ExitStack() as stack:
        measured, person = _connect(spec, stack, freedrive, file.parent)
        if measured.taught_where == "in simulation":
            keep_real_teaching(file, "teach")
        elif only == "paper" and pen.get("taught") != "on a robot":
            where = pen.get("taught") or "in a place that the file does not name"
            raise Refusal(
                f"The pen in {file} was taught {where}, and the paper is measured with it. "
                "Leave out --only."
            )
        elif only == "poses":
            given.require_taught_on_robot()
        extra: dict[str, object] = robot_key(file, given.arm) | {"safety": {"speed_cap_m_s": cap}}
        rehearsed = given.taught_where == "in simulation" or not given.taught
        if given.tuning and rehearsed and measured.taught_where == "on a robot":
            extra["tuning"] = None
            print("The file's tuning is a simulation's, so it is dropped. Tune on the robot.")
        keeps_a_part = only in ("paper", "poses") or (only == "pen" and given.taught)
        if measured.calibration_file != given.calibration_file:
            extra |= _for_new_calibration(measured, file, keeps_a_part)
        lesson = Lesson(file, measured, person, extra)
        if only == "poses":
            lesson.poses()
        else:
            tip = given.pen_in_tool[:3, 3] if only == "paper" else lesson.pen()
            if only != "pen":
                lesson.paper(tip)

    print(f"\nThe speed cap is {1000 * cap:g} mm/s.")
    if measured.taught_where == "in simulation":
        print(SIMULATED)
    taught = load_cell(file)
    for advice in advice_on(dataclasses.replace(taught, residuals={})):
        print(f"Warning: {advice.text} {advice.fix}")  # Each fit was judged as it was made.
    options = f"--cell {shell_word(file)}{' --target robot' * on_robot}"
    if only == "poses":
        print(f"Next: armdraw draw place-and-draw {options} --air")
    elif taught.taught and taught.taught_where == measured.taught_where:
        print(f"Next: armdraw draw square {options} --air")
    else:
        print(f"Next: armdraw teach {options} --only paper")


def _for_new_calibration(cell: Cell, file: Path, keeps_a_part: bool) -> dict[str, object]:
    """Return what is saved with the first part. Another geometry outdates the paper's old pose."""
    changes: dict[str, object] = {"calibration": Path(str(cell.calibration_file)).name}
    if cell.nominal:
        return changes
    if keeps_a_part:
        raise Refusal(
            f"{file} did not have this robot's calibration, so both its pen and its paper must be "
            "measured. Leave out --only."
        )
    pose = ("position_m", "rpy_rad", "residual_m", "taught", "height_map")
    return changes | {"paper": dict.fromkeys(pose)}


def _for_teaching(settings: Settings) -> RunSpec:
    if settings.target.uses_driver and not settings.target.may_be_physical:
        raise Refusal(
            f"Nobody can move --target {settings.target} by hand. Rehearse with --target sim."
        )
    if settings.paper and settings.target.may_be_physical:
        raise Refusal("--paper is for a rehearsal. A real sheet is measured.")
    spec = resolve(settings, to_teach=True)
    if not spec.cell.can_lift:
        raise Refusal(f"{spec.cell.arm.name} has a fixed pen and paper, as it cannot lift.")
    return spec


def _speed_cap(asked: float | None, cell: Cell) -> float:
    """Return the cap to save, m/s, given the option's value, mm/s."""
    if asked is None:
        return cell.safety.speed_cap or DEFAULT_SPEED_CAP / 1000
    if not 1 <= asked <= HIGHEST_SPEED_CAP:
        raise Refusal(f"--speed-cap is in mm/s, from 1 to {HIGHEST_SPEED_CAP:g}, not {asked:g}.")
    return asked / 1000


def _connect(
    spec: RunSpec, stack: contextlib.ExitStack, freedrive: bool, folder: Path
) -> tuple[Cell, Person]:
    """Start or find the arm. Return the cell with its geometry and place, and who moves it.

    A calibration that has to be fetched is saved in ``folder``.
    """
    settings, cell, simulated = spec.settings, spec.cell, not spec.target.may_be_physical
    if settings.attaches:
        given_domain()
    else:
        stack.enter_context(claim_domain(False, simulated))
    processes = stack.enter_context(Processes(describe_arm(spec)))
    from armdraw_cli.nodes.listener import Listener  # ROS is imported while the arm starts.

    patience = 3.0 if settings.attaches else 30.0
    steady = settings.steady_readings or not cell.arm.robot.series
    listener = Listener(cell.arm.joint_names, patience, processes.death, steady)
    stack.callback(listener.close)
    description = listener.description(6.0 if settings.attaches else 120.0)
    cell = dataclasses.replace(cell, taught=False, taught_where=None)  # It is to be taught anew.
    measured = cell.with_description(description)
    real = not simulated and is_real(description)
    measured = dataclasses.replace(measured, taught_where="on a robot" if real else "in simulation")
    if cell.arm.robot.series and measured.nominal and (real or settings.robot_ip):
        measured = calibrated(measured, robot_address(description), folder)
    if not simulated:
        return measured, _hand_over(listener, measured, stack, freedrive)
    true = dataclasses.replace(cell, calibration_file=None).with_description(description)
    return measured, Rehearsal(listener.watch, listener.jog_plant, true)


def _hand_over(
    listener: "Listener", cell: Cell, stack: contextlib.ExitStack, freedrive: bool
) -> Person:
    """Make a robot safe to jog, and return the person who will."""

    def release() -> None:
        for name in listener.release():
            print(f"Deactivated {name}, which would have pulled the jogged arm back at Play.")

    def watch(duration: float) -> Array:
        if cell.arm.robot.series:
            release()  # Pressing Play may have brought a controller back.
        return listener.watch(duration)

    release()
    require_software(cell.arm.robot, *listener.software() or (0, 0))
    listener.watch(AVERAGING)  # Refuses frozen joint states before anyone touches anything.
    if freedrive:
        from armdraw_cli.nodes.freedrive import freedrive as in_freedrive

        stack.enter_context(in_freedrive(listener))
        print("Freedrive is on until teach ends. Hold the arm: a wrong payload makes it drift.")
        print("If the arm stays stiff, the driver has dropped the request. Run teach again.")
    return Person(watch)
