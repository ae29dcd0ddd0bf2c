"""Reads the graph's description for ros2 launch."""

from collections.abc import Callable
from typing import Any

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, ExecuteProcess, LogInfo, OpaqueFunction, Shutdown
from launch.events.process import ProcessExited
from launch.substitutions import TextSubstitution

from armdraw_bringup.domain import claim_domain
from armdraw_bringup.graph import ONE_THREAD, NodeSpec, client_command, describe, rviz_command
from armdraw_bringup.processes import LONGEST_EXIT, describe_exit
from armdraw_bringup.settings import Settings
from armdraw_model.errors import Refusal, RunFailure
from armdraw_trajectories.validation import validated


def drawing_launch(what: str | None = None, **defaults: str) -> LaunchDescription:
    """Describe a launch that draws, with an argument for every option of ``armdraw draw``.

    Args:
        what: The default drawing. Without one, the ``what`` argument is required.
        defaults: Other arguments' defaults, where they differ from the command's.
    """
    arguments = [
        DeclareLaunchArgument(
            "what", default_value=what, description="A shape, text:WORDS, or an SVG or CSV file."
        ),
        DeclareLaunchArgument(
            "rviz",
            default_value="true",
            description="Show RViz, and stay until it is closed. If false, end with the drawing.",
        ),
    ]
    for name, field in Settings.model_fields.items():
        default = defaults.get(name, "" if field.default is None else str(field.default))
        arguments.append(
            DeclareLaunchArgument(name, default_value=default, description=field.description)
        )
    return LaunchDescription([*arguments, OpaqueFunction(function=_start)])


def process(name: str, command: list[str], **options: Any) -> ExecuteProcess:
    """Describe a process that has all the time that it needs to stop the arm."""
    return ExecuteProcess(
        cmd=[TextSubstitution(text=word) for word in command],
        name=name,
        output="screen",
        additional_env=ONE_THREAD | {"PYTHONUNBUFFERED": "1"},
        sigterm_timeout=str(LONGEST_EXIT),
        **options,
    )


def _start(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    settings = validated(Settings, {n: given[n] for n in Settings.model_fields if given[n]})
    if given["rviz"].lower() not in ("true", "false", "1", "0"):
        raise Refusal(f"rviz should be true or false, not {given['rviz']!r}.")
    cell = settings.checked_cell()
    context.extend_globals(
        {"armdraw_domain": claim_domain(settings.attaches, settings.target != "robot")}
    )
    actions = [
        process(node.name, node.command(), on_exit=_on_death(node.name))
        for node in describe(settings, cell)
    ]
    wanted = given["rviz"].lower() in ("true", "1")
    rviz = rviz_command(settings) if wanted else None
    if rviz:
        actions.append(process("rviz", rviz, on_exit=Shutdown(reason="RViz was closed.")))
    elif wanted:
        actions.append(LogInfo(msg="RViz is not installed. Try view:=true for a browser."))

    def on_drawn(event: ProcessExited, context: LaunchContext) -> list[Action]:
        if event.returncode and not context.is_shutdown:
            return [_fail("The drawing was not finished.")]
        return [] if rviz else [Shutdown(reason="The drawing is done.")]

    return [*actions, process("draw", client_command(given["what"], settings), on_exit=on_drawn)]


def _on_death(name: str) -> Callable[[ProcessExited, LaunchContext], list[Action]]:
    """Make the handler that tells the graph of a node's death, and then ends the launch."""

    def handle(event: ProcessExited, context: LaunchContext) -> list[Action]:
        if context.is_shutdown:
            return []
        cause = describe_exit(name, event.returncode)
        alarm = NodeSpec("alarm", "armdraw_bringup.nodes.alarm", {"cause": cause})
        return [process(alarm.name, alarm.command(), on_exit=[_fail(cause)])]

    return handle


def _fail(cause: str) -> OpaqueFunction:
    """Make an action that shuts the launch down with a non-zero exit status."""

    def fail(_: LaunchContext) -> None:
        raise RunFailure(cause)

    return OpaqueFunction(function=fail)
