"""Command-line options made from the fields of ``Settings``."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from armdraw_bringup.settings import Settings
from armdraw_common.errors import Refusal
from armdraw_common.validation import flag_of, validated

What = Annotated[
    str,
    typer.Argument(
        metavar="WHAT",
        help="batman, batman-curve, square, circle, place-and-draw, calibration, text:WORDS, "
        "or a file: SVG, DXF, HPGL, G-code, CSV, or a picture (PNG, JPEG, HEIC, WebP).",
    ),
]
Yes = Annotated[bool, typer.Option("--yes", help="Move a real robot without asking first.")]

LAYOUT = tuple(name for name, use in Settings.uses().items() if use.group == "Layout")

Command = Callable[..., None]


def with_settings(*without: str, **fixed: Any) -> Callable[[Command], Command]:
    """Give a command an option for each setting, in the place of its parameter ``settings``.

    The options that it is ``without``, and those that it has ``fixed``, are hidden from its help.
    A value for one of them is refused, as it would do nothing.
    """

    def decorate(command: Command) -> Command:
        own = {k: p for k, p in inspect.signature(command).parameters.items() if k != "settings"}
        offered = [name for name in Settings.uses() if name not in own]

        @functools.wraps(command)
        def wrapper(**values: Any) -> None:
            given = {
                name: value for name in offered if (value := values.pop(name, None)) is not None
            }
            for name in given.keys() & {*without, *fixed}:
                if given[name] != fixed.get(name, Settings.model_fields[name].default):
                    raise Refusal(f"This command has no use for {flag_of(name)}. Leave it out.")
            command(settings=validated(Settings, given | fixed), **values)

        in_order = sorted(offered, key=lambda name: Settings.uses()[name].group)
        options = [_option(name, hidden=name in (*without, *fixed)) for name in in_order]
        parameters = [*own.values(), *options]
        wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        wrapper.__annotations__ = {each.name: each.annotation for each in parameters}
        wrapper.fixed = fixed  # type: ignore[attr-defined]
        return wrapper

    return decorate


def all_but(*kept: str) -> list[str]:
    """Name the settings that a command is without, if it takes only a few."""
    return [name for name in Settings.uses() if name not in kept]


def _option(name: str, hidden: bool) -> inspect.Parameter:
    field = Settings.model_fields[name]
    option = typer.Option(
        flag_of(name),
        help=field.description,
        show_default=str(field.default) if field.default else False,
        rich_help_panel=Settings.uses()[name].group,
        hidden=hidden,
    )
    typed: Any = str if isinstance(field.default, dict) else field.annotation
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=None,
        annotation=Annotated[typed | None, option],
    )
