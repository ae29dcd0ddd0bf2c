"""What the launch files share: each declares its options, and runs one program that hosts them."""

import contextlib
import json
import os
import signal
import sys
from pathlib import Path

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, RegisterEventHandler, Shutdown
from launch.event_handlers import OnShutdown
from launch.events.process import ProcessExited
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from armdraw_bringup import launched_drawing
from armdraw_bringup.processes import NODE_ENVIRONMENT
from armdraw_common.errors import RunFailure
from armdraw_common.validation import validated

LONGEST_EXIT = 90.0
"""How long the host may take to stop the arm and end the graph, s."""

REPEAT = 0.5
"""How often the host is asked to stop, s. It does not listen while it starts."""

LAUNCH_OWN = ("launch-prefix", "launch-prefix-filter", "emulate_tty")


def drawing_launch(what: str | None = None) -> LaunchDescription:
    """Describe a launch that draws ``what`` by default. Without it, that argument is required."""
    # Give these no default. A launch could not tell it from a value that the user gave, and only
    # a default yields to the cell's speed cap, or to learning.
    return program_launch("draw", launched_drawing.Arguments, what=what, speed="", tolerance="")


def program_launch(name: str, kind: type[BaseModel], **defaults: str | None) -> LaunchDescription:
    """Describe a launch with an argument for each option of ``kind``, for its module's ``main``."""
    declared = [
        DeclareLaunchArgument(
            key, default_value=defaults.get(key, _default(field)), description=field.description
        )
        for key, field in sorted(
            kind.model_fields.items(), key=lambda item: not item[1].is_required()
        )
    ]
    start = OpaqueFunction(function=lambda context: _start(name, kind, context))
    return LaunchDescription([*declared, start])


def _default(field: FieldInfo) -> str:
    """Write a default as a user would type it."""
    if isinstance(field.default, bool):
        return str(field.default).lower()
    if isinstance(field.default, list):
        return ",".join(map(str, field.default))
    return "" if field.default in (None, {}) else str(field.default)


def _start(name: str, kind: type[BaseModel], context: LaunchContext) -> list[Action]:
    given = {key: context.launch_configurations[key] for key in kind.model_fields}
    if _started_directly(context):  # Then any other argument is a mistake.
        typed = dict(word.split(":=", 1) for word in context.argv)
        given = {key: value for key, value in typed.items() if key not in LAUNCH_OWN} | given
    given = {key: value for key, value in given.items() if value}
    validated(kind, given)
    host = Node(
        executable=sys.executable,
        arguments=["-m", kind.__module__, json.dumps(given)],
        exec_name=name,
        # Until the host has its own handlers, Ctrl-C would end it, and Ctrl-Z suspend it.
        prefix=["env --ignore-signal=INT,TSTP ", LaunchConfiguration("launch-prefix", default="")],
        output="screen",
        additional_env=NODE_ENVIRONMENT
        | {"PYTHONUNBUFFERED": "1", "ARMDRAW_PARENT": str(os.getpid())},
        sigterm_timeout=str(LONGEST_EXIT),
        on_exit=_end,
    )
    # At a terminal, launch leaves it to Ctrl-C to reach the host, but `kill -INT` does not.
    stop = OnShutdown(on_shutdown=lambda _, context: _interrupt(host, context))
    return [RegisterEventHandler(stop), host]


def _started_directly(context: LaunchContext) -> bool:
    """Tell whether the command line names our file, and not one with arguments of its own."""
    file = context.get_locals_as_dict().get("current_launch_file_path")
    return any(word == "armdraw_bringup" or str(Path(word).absolute()) == file for word in sys.argv)


def _interrupt(host: Node, context: LaunchContext) -> None:
    if host.return_code is None:
        with contextlib.suppress(ProcessLookupError, KeyError):
            os.kill((host.process_details or {})["pid"], signal.SIGINT)
        context.asyncio_loop.call_later(REPEAT, _interrupt, host, context)


def _end(event: ProcessExited, context: LaunchContext) -> list[Action]:
    if event.returncode:  # Only an exception makes the launch's own status non-zero.
        raise RunFailure("The run did not end well, for the cause above.")
    return [] if context.is_shutdown else [Shutdown(reason="The run has ended.")]
