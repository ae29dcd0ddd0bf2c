"""The options of ``armdraw virtual-robot`` and of ``python -m armdraw_virtual``."""

from typing import Annotated

from typer import Option

from armdraw_virtual.ports import DRIVER_SCRIPT


def command(
    robot: Annotated[str, Option(help="A UR model. Default: the cell file's, else ur5.")] = "",
    plant: Annotated[
        str, Option(help="ideal, realistic, warped, or a YAML file of changes to realistic.")
    ] = "ideal",
    start: Annotated[str, Option(help="The arm's first joint angles, rad: Q1,Q2,...")] = "",
    cell: Annotated[str, Option(help="A cell file, for the robot, its pen and the paper.")] = "",
    play: Annotated[
        bool, Option("--play", help="Press Play once, as soon as a driver is ready.")
    ] = False,
    timeout: Annotated[
        float,
        Option(
            min=0,
            max=60,
            show_default=False,
            help="On a busy computer, wait this many seconds for a command. A robot ends its "
            "program after 0.04.",
        ),
    ] = 0.0,
    script_port: Annotated[
        int, Option(min=1, max=65535, help="The driver's script_sender_port.")
    ] = DRIVER_SCRIPT,
) -> None:
    """Run a simulated UR on 127.0.0.1, for the real driver to connect to. Keys work its pendant.

    Example: armdraw virtual-robot --robot ur5e --plant realistic
    """
    from armdraw_virtual.running import run  # MuJoCo is slow to import.

    run(robot, plant, start, cell, play, timeout, script_port)
