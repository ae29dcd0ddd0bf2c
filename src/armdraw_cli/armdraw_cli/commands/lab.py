"""``armdraw lab``: the textbook experiments. Each lab's options come from its ``Options``."""

import inspect
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from armdraw_common.printing import one_line
from armdraw_labs.catalog import LABS, load_lab

Out = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="The folder to write. Default: a new one under runs/."),
]


class _Labs(TyperGroup):
    """The labs as subcommands, each imported only when it is asked for."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(LABS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        return typer.main.get_command(_lab_app(cmd_name))


command = typer.Typer(cls=_Labs, subcommand_metavar="[NAME [OPTIONS]]")


@command.callback(invoke_without_command=True)
def _list_labs(context: typer.Context) -> None:
    """Run a textbook experiment and write its report. With no name, list the labs.

    Example: armdraw lab pd-vs-ct --kp 100,80 --kd 20,16 --no-gravity
    """
    if context.invoked_subcommand is None:
        for name, title in LABS.items():
            print(f"{name:<20}{title}")
        print("\nRun one with: armdraw lab NAME. See its options with: armdraw lab NAME --help")


def _lab_app(name: str) -> typer.Typer:
    options_type = load_lab(name).Options
    from armdraw_bringup.terminal import print_table
    from armdraw_labs.outcome import results_table
    from armdraw_labs.runner import run_lab
    from armdraw_metrics.reports.page import cell_text

    def run(out: Path | None, **given: Any) -> None:
        options = {field: value for field, value in given.items() if value is not None}
        outcome, folder = run_lab(name, options, out)
        rows = results_table(outcome.results, outcome.terms)
        print_table([[cell_text(cell) for cell in row] for row in rows])
        print(f"{outcome.finding}\nReport: {one_line(folder / 'report.html')}")

    parameters = [
        _option(field, options_type.model_fields[field].description, default)
        for field, default in options_type()
    ]
    parameters.append(_keyword("out", Out, None))
    run.__dict__["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    app = typer.Typer(add_completion=False)
    app.command(name, help=inspect.getdoc(options_type), short_help=LABS[name])(run)
    return app


def _option(field: str, text: str, default: object) -> inspect.Parameter:
    """Describe a field to typer. Values stay text, for pydantic to check."""
    from armdraw_common.validation import flag_of
    from armdraw_labs.runner import typed

    if isinstance(default, bool):
        return _keyword(field, Annotated[bool, typer.Option(help=text)], default)
    metavar = {"list": "N,N,...", "str": "TEXT"}.get(type(default).__name__, "N")
    if isinstance(default, list) and isinstance(default[0], str):
        metavar = "NAME,NAME,..."
    option = typer.Option(flag_of(field), metavar=metavar, help=text, show_default=typed(default))
    return _keyword(field, Annotated[str | None, option], None)


def _keyword(name: str, annotation: Any, default: object) -> inspect.Parameter:
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, kind, default=default, annotation=annotation)
