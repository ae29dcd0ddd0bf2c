"""Reads the graph's description for ros2 launch."""

import os
import pickle
import signal
import tempfile
from pathlib import Path

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, LogInfo, OpaqueFunction, Shutdown
from launch.events.process import ProcessExited
from launch_ros.actions import Node
from pydantic import Field

from armdraw_bringup.graph import NodeSpec, describe, rviz_command
from armdraw_bringup.nodes.launch_parts import NodeGroup, declare_arguments, read_arguments
from armdraw_bringup.outcome import Outcome
from armdraw_bringup.own_graph import claim_domain_for
from armdraw_bringup.preflight import prepare, summarise
from armdraw_bringup.processes import describe_exit
from armdraw_bringup.settings import Settings
from armdraw_common.errors import RunFailure

CLIENT = "draw_client"


class Arguments(Settings):
    """The options of ``armdraw draw``, and a launch's own."""

    what: str = Field(description="A shape, text:WORDS, or the path of a file to draw.")
    rviz: bool = Field(
        default=True,
        description="Show RViz, and stay until it is closed. If false, end with the drawing.",
    )


def drawing_launch(what: str | None = None) -> LaunchDescription:
    """Describe a launch that draws ``what`` by default. Without it, that argument is required."""
    meaning = Arguments.model_fields["what"].description
    return LaunchDescription(
        [
            DeclareLaunchArgument("what", default_value=what, description=meaning),
            *(argument for argument in declare_arguments(Arguments) if argument.name != "what"),
            OpaqueFunction(function=lambda context: DrawingLaunch(context).start()),
        ]
    )


class DrawingLaunch:
    """One drawing on a graph of its own. An exception here makes the launch's status non-zero.

    The launch is no ROS node, so it and the client of /draw leave each other notes in a folder.
    """

    def __init__(self, context: LaunchContext) -> None:
        arguments = read_arguments(Arguments, context)
        given = arguments.model_dump(exclude={"what", "rviz"}, exclude_unset=True)
        self._settings = settings = Settings(**given)
        self._cell, drawing = prepare(arguments.what, settings)
        self._drawing = drawing
        self._domain = claim_domain_for(settings)
        print(summarise(arguments.what, drawing, self._cell, settings), flush=True)
        self._folder = tempfile.TemporaryDirectory(prefix="armdraw-")
        self._write("goal", (drawing, arguments.what, settings.out))
        self._stays = arguments.rviz
        self._outcome: Outcome | None = None
        self._death = ""

    def start(self) -> list[Action]:
        """Return the actions that start the graph and RViz."""
        rviz = self._start_rviz() if self._stays else []
        module = "armdraw_bringup.nodes.launch_client"
        client = NodeSpec(
            CLIENT, module, arguments=(self._folder.name,), namespace=self._settings.namespace
        )
        nodes = [*describe(self._settings, self._cell, self._drawing), client]
        self._nodes = NodeGroup(nodes, self._on_exit, self._finish)
        return [*self._nodes.start(), *rviz]

    def _start_rviz(self) -> list[Action]:
        command = rviz_command(self._settings)
        if command and (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
            executable, *arguments = command
            return [Node(executable=executable, arguments=arguments, on_exit=self._on_rviz_exit)]
        self._stays = self._settings.view
        cause = "RViz has no display" if command else "RViz is not installed"
        return [] if self._stays else [LogInfo(msg=f"{cause}. To watch, give view:=true.")]

    def _on_rviz_exit(self, event: ProcessExited, context: LaunchContext) -> list[Action]:
        self._stays = False
        if context.is_shutdown:
            return []
        if event.returncode and not self._outcome:
            return [LogInfo(msg="RViz failed. The drawing goes on without it.")]
        return [Shutdown(reason="RViz was closed.")]

    def _write(self, name: str, note: object) -> None:
        draft = Path(self._folder.name, "draft")
        draft.write_bytes(pickle.dumps(note))
        draft.replace(draft.with_name(name))

    def _on_exit(self, name: str, status: int, context: LaunchContext) -> list[Action]:
        if name == CLIENT and status == 0:
            self._outcome = pickle.loads(Path(self._folder.name, "outcome").read_bytes())
            self._nodes.send(signal.SIGKILL, self._outcome.lost if self._outcome else ())
            if self._outcome and self._outcome.complete:
                self._outcome.announce()
                if self._stays:
                    return []
        elif not self._death and not (context.is_shutdown and status in (0, -signal.SIGINT)):
            self._death = describe_exit(name, status)
            self._write("death", (name, self._death))
        if context.is_shutdown or not (name == CLIENT or self._outcome):
            return []  # The client tells the graph, and ends once the arm has stopped.
        return [Shutdown(reason="The drawing has ended.")]

    def _finish(self, _: LaunchContext) -> list[Action]:
        self._domain.close()
        self._folder.cleanup()
        outcome = self._outcome or Outcome("aborted" if self._death else "cancelled", self._death)
        if outcome.status == "done":
            return []
        if not outcome.complete:  # A flawed one was announced as its client ended.
            outcome.complete_folder()
            outcome.announce()
        if outcome.status != "cancelled":
            raise RunFailure(f"The drawing was {outcome.status}.")
        return []
