"""Command-line options made from the fields of ``Settings``."""

import functools
import inspect
import typing
from collections.abc import Callable
from typing import Annotated, Any

import typer

from armdraw_bringup.settings import Settings
from armdraw_common.validation import validated
from armdraw_trajectories.options import DrawingOptions

What = Annotated[
    str,
    typer.Argument(
        metavar="WHAT",
        help="batman, batman-curve, square, circle, place-and-draw, text:WORDS, "
        "or a file: SVG, DXF, HPGL, G-code, CSV, PNG or JPEG.",
    ),
]
Yes = Annotated[bool, typer.Option("--yes", help="Move a real robot without asking first.")]

MOTION = ("timing", "speed", "accel", "tolerance", "lift", "park", "air", "ramp")
LAYOUT = tuple(name for name in DrawingOptions.model_fields if name not in MOTION)

Command = Callable[..., None]


def with_settings(*without: str) -> Callable[[Command], Command]:
    """Give a command an option for each setting but those named, in place of ``settings``.

    ``settings.model_fields_set`` then tells which the user gave.
    """
    offered = [name for name in Settings.model_fields if name not in without]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def wrapper(**values: Any) -> None:
            given = {name: value for name in offered if (value := values.pop(name)) is not None}
            command(settings=validated(Settings, given), **values)

        own = [p for p in inspect.signature(command).parameters.values() if p.name != "settings"]
        parameters = [*own, *map(_option, sorted(offered, key=_panel))]
        wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        wrapper.__annotations__ = {each.name: each.annotation for each in parameters}
        return wrapper

    return decorate


def flag(name: str) -> Any:
    """Return one setting's option, for a command that takes only a few of them."""
    return typer.Option(f"--{name.replace('_', '-')}", help=Settings.model_fields[name].description)


def _panel(name: str) -> str:
    return "Layout" if name in LAYOUT else "Motion" if name in MOTION else "Arm and run"


def _option(name: str) -> inspect.Parameter:
    field = Settings.model_fields[name]
    option = typer.Option(
        f"--{name.replace('_', '-')}",
        help=field.description,
        show_default=str(field.default) if field.default else False,
        rich_help_panel=_panel(name),
    )
    optional = typing.cast(Any, field.annotation) | None
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[optional, option]
    )
