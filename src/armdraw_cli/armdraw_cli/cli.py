"""The ``armdraw`` command."""

import importlib
import os
import sys
from typing import Annotated

import typer

from armdraw_bringup import __version__
from armdraw_cli.waiting import progress_shown
from armdraw_common.errors import exit_on_error

COMMANDS = (
    "draw",
    "plan",
    "compare",
    "resume",
    "rerun",
    "studio",
    "up",
    "view",
    "report",
    "export",
    "inspect",
    "guide",
    "teach",
    "calibrate",
    "tune",
    "probe",
    "press-test",
    "doctor",
    "virtual-robot",
    "ik",
    "lab",
    "gait",
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"armdraw {__version__}")
        raise typer.Exit


def _overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Make a robot arm draw, in simulation or on any UR.

    Example: armdraw draw batman
    """


def make_app(wanted: str | None = None) -> typer.Typer:
    """Build the command line: only the ``wanted`` subcommand if it is one, to start quickly."""
    app = typer.Typer(
        callback=_overview,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [wanted] if wanted in COMMANDS else COMMANDS:
        command = importlib.import_module(f"armdraw_cli.commands.{name.replace('-', '_')}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main() -> None:
    """Run the command. Exit status: 0 done, 1 failed, 2 refused, 130 interrupted."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with exit_on_error(), progress_shown():
        make_app(*sys.argv[1:2])(prog_name="armdraw")


if __name__ == "__main__":
    main()
