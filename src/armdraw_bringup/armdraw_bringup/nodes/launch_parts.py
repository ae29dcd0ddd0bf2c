"""What the launch files share: checked arguments, and nodes that stop in order."""

import contextlib
import os
import signal
import sys
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path

from launch import Action, LaunchContext
from launch.actions import DeclareLaunchArgument, RegisterEventHandler
from launch.event_handlers import OnShutdown
from launch.events.process import ProcessExited
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from pydantic import BaseModel

from armdraw_bringup.graph import NODE_ENVIRONMENT, NodeSpec
from armdraw_bringup.processes import LONGEST_EXIT
from armdraw_common.validation import Options, validated

REPEAT = 0.5
"""How often a node is asked to stop, s. It does not listen while it starts."""


def declare_arguments(kind: type[BaseModel]) -> list[DeclareLaunchArgument]:
    """Declare an argument for each option. One without a default is required."""
    # Give speed no default. A launch could not tell that default from a speed that the user gave,
    # and only the default yields to the cell's speed cap.
    unset = {"speed": None}
    return [
        DeclareLaunchArgument(
            name,
            default_value=None if field.is_required() else _typed(unset.get(name, field.default)),
            description=field.description,
        )
        for name, field in kind.model_fields.items()
    ]


def _typed(value: object) -> str:
    if isinstance(value, list):
        return ",".join(map(_typed, value))
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)


def read_arguments(kind: type[Options], context: LaunchContext) -> Options:
    """Read the options, and refuse an argument on the command line that is none of them."""
    given = {name: context.launch_configurations[name] for name in kind.model_fields}
    if _started_directly(context):
        typed = dict(word.split(":=", 1) for word in context.argv)
        launch_own = ("launch-prefix", "launch-prefix-filter", "emulate_tty")
        given = {name: value for name, value in typed.items() if name not in launch_own} | given
    return validated(kind, {name: value for name, value in given.items() if value})


def _started_directly(context: LaunchContext) -> bool:
    """Tell whether the command line names our file, and not one with arguments of its own."""
    file = context.get_locals_as_dict().get("current_launch_file_path")
    return any(word == "armdraw_bringup" or str(Path(word).absolute()) == file for word in sys.argv)


class NodeGroup:
    """Nodes that start together, and have all the time that they need to stop the arm.

    Args:
        on_exit: Gets the name and the exit status of each node that ends.
        on_empty: Is called when the last has ended.
    """

    def __init__(
        self,
        nodes: Sequence[NodeSpec],
        on_exit: Callable[[str, int, LaunchContext], list[Action]],
        on_empty: Callable[[LaunchContext], list[Action]],
    ) -> None:
        self._on_exit, self._on_empty = on_exit, on_empty
        self._running = {node.name: self._describe(node) for node in nodes}

    def start(self) -> list[Action]:
        """Return the actions that start the nodes."""
        # At a terminal, launch leaves it to Ctrl-C to reach them, but `kill -INT` does not.
        stop = OnShutdown(on_shutdown=lambda _, context: self.stop(context))
        return [RegisterEventHandler(stop), *self._running.values()]

    def stop(self, context: LaunchContext) -> None:
        """Ask the nodes to stop, until they have."""
        self.send(signal.SIGINT, self._running)
        if self._running:
            context.asyncio_loop.call_later(REPEAT, self.stop, context)

    def send(self, number: int, names: Collection[str]) -> None:
        """Send a signal to those of the nodes of these names that still run."""
        for node in (self._running[name] for name in names if name in self._running):
            if node.return_code is None and (process := (node.process_details or {}).get("pid")):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(process, number)

    def _describe(self, node: NodeSpec) -> Node:
        executable, *arguments = node.command()
        return Node(
            executable=executable,
            arguments=arguments,
            name=node.name,
            exec_name=node.name,
            # Until a node has its own handler, Ctrl-C would end it, and Ctrl-Z suspend it.
            prefix=[
                "env --ignore-signal=INT,TSTP ",
                LaunchConfiguration("launch-prefix", default=""),
            ],
            output="screen",
            additional_env=NODE_ENVIRONMENT
            | {"PYTHONUNBUFFERED": "1", "ARMDRAW_PARENT": str(os.getpid())},
            sigterm_timeout=str(LONGEST_EXIT),
            on_exit=partial(self._exited, node.name),
        )

    def _exited(self, name: str, event: ProcessExited, context: LaunchContext) -> list[Action]:
        del self._running[name]
        actions = self._on_exit(name, event.returncode, context)
        return actions if self._running else [*actions, *self._on_empty(context)]
