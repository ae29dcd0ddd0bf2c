"""armdraw guide."""

import shlex

import typer

from armdraw_bringup.driver_command import driver_command
from armdraw_bringup.settings import Settings
from armdraw_cli.cell_to_write import writable_cell_file
from armdraw_cli.cli import make_app
from armdraw_cli.diagnosis.computer import check_computer
from armdraw_cli.diagnosis.findings import show
from armdraw_cli.flags import What, all_but, with_settings
from armdraw_cli.teaching import ask
from armdraw_common.errors import Refusal
from armdraw_common.printing import printable
from armdraw_common.validation import flag_of
from armdraw_core.realtime import has_realtime_priority
from armdraw_model import load_cell
from armdraw_model.identity import on_this_computer
from armdraw_model.robots import UR_ROBOTS

FOR_THE_DRIVER = ("robot_ip", "headless", "driver_args", "steady_readings")

PREPARE = (
    "Mount a sprung pen, and set its payload on the pendant. Tape a sheet to the table. Clear the "
    "space around the arm: armdraw knows only the table, and the keep-out boxes in the cell file."
)
LIFT = "Jog the pen to a hand's width above the paper. Set the speed slider low. Press Enter. "


@with_settings(*all_but("cell", "robot", "target", *FOR_THE_DRIVER), target="robot")
def command(settings: Settings, what: What = "batman") -> None:
    """Go from a UR's address to a checked first drawing, step by step.

    It asks before each motion. Run it again to go on after a stop.

    Example: armdraw guide --robot-ip 192.168.0.2
    """
    if not settings.robot_ip:
        raise Refusal("Give the robot's address with --robot-ip. The pendant shows it under About.")
    file = writable_cell_file(settings.cell or "cell.yaml", "guide")
    robot = settings.robot or (None if file.exists() else _ask_for_model())
    cell = load_cell(file if file.exists() else None, robot)
    if not cell.arm.robot.series:
        raise Refusal("The guide is for a UR. For another arm, see docs/your-own-arm.md.")
    driver_command(settings, cell)  # Refuses wrong arguments, and a missing driver.
    own = ["--cell", str(file)]
    on_robot = [*own, "--target", "robot", *_driver_words(settings)]

    _begin(1, "This computer")
    show(check_computer(settings.target))

    _begin(2, "The robot's calibration, the pen and the paper")
    place = "in simulation" if on_this_computer(settings.robot_ip) else "on a robot"
    taught = cell.taught and cell.taught_where == place and cell.calibration_file
    if not taught or _yes(f"{file} is taught. Has the pen or the paper moved since?"):
        print(PREPARE)
        _run("teach", *on_robot, "--robot", cell.arm.name)

    _begin(3, "The drawing's check")
    _run("plan", what, *own)

    _begin(4, "The robot's lag, measured in the air")
    ask(LIFT)
    if load_cell(file).tuning:
        print(f"{file} has it already.")
    elif not has_realtime_priority():
        print("The robot will play the plan itself, and then needs no tuning.")
    else:
        _run("tune", *on_robot)

    _begin(5, "A rehearsal, 20 mm above the paper")
    _run("draw", what, *on_robot, "--air")

    _begin(6, "The drawing")
    if not _yes("Did the pen stay over the sheet, and at one height?"):
        raise Refusal("Nothing was drawn. Run the guide again, and say that the paper has moved.")
    _run("draw", what, *on_robot)
    print("\nFor your next drawing, that last command is all you need.")


def _ask_for_model() -> str:
    while True:
        answer = ask("Which model does the arm's label name, such as UR5e? ")
        if (name := "".join(answer.lower().split())) in UR_ROBOTS:
            return name
        print(f"Give one of {', '.join(UR_ROBOTS)}.")


def _driver_words(settings: Settings) -> list[str]:
    words: list[str] = []
    for name in FOR_THE_DRIVER:
        if value := getattr(settings, name):
            words += [flag_of(name)] if value is True else [flag_of(name), value]
    return words


def _begin(number: int, title: str) -> None:
    print(f"\n== Step {number} of 6. {title}", flush=True)


def _yes(question: str) -> bool:
    while (answer := ask(f"{question} [y/n] ").strip().lower()) not in ("y", "yes", "n", "no"):
        print("Answer y or n.")
    return answer.startswith("y")


def _run(*words: str) -> None:
    """Show a command and run it. If it does not succeed, the guide ends as it did."""
    print(f"$ armdraw {printable(shlex.join(words))}", flush=True)
    if status := make_app(words[0])(words, prog_name="armdraw", standalone_mode=False):
        raise typer.Exit(status)
