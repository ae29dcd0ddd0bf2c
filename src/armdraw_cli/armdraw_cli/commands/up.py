"""armdraw up."""

import contextlib
from typing import Annotated

import typer

from armdraw_bringup.graph import NodeSpec, describe, describe_arm, describe_studio
from armdraw_bringup.settings import Settings
from armdraw_cli.flags import with_settings
from armdraw_cli.session import graph_running, interrupts_noted
from armdraw_common.errors import Refusal, RunFailure

ArmOnly = Annotated[
    bool,
    typer.Option(
        "--arm-only", help="Start only the plant or the driver, to rehearse --target robot on."
    ),
]


@with_settings("out")
def command(settings: Settings, arm_only: ArmOnly = False) -> None:
    """Start the graph and serve /draw goals until Ctrl-C. The options are the goals' defaults.

    Example: armdraw up --scheme resolved-rate --view
    """
    cell = settings.checked_cell()
    serving = describe_studio if settings.view else describe
    nodes = describe_arm(settings, cell) if arm_only else serving(settings, cell)
    if not nodes:
        raise Refusal("--arm-only has nothing to start. Give --robot-ip, or another --target.")
    serve(settings, nodes)


def serve(settings: Settings, nodes: list[NodeSpec]) -> None:
    """Run nodes until Ctrl-C, or until one is lost."""
    with contextlib.ExitStack() as last, graph_running(settings, nodes) as processes:
        from armdraw_cli.nodes.host import Host
        from armdraw_ros.node import ros_running, spin

        with ros_running():
            host = Host(processes, settings.target != "robot", settings.namespace)
            spin(host)
        processes.kill(host.lost)
        last.enter_context(interrupts_noted())  # Ctrl-C waits for the graph to end.
    if host.cause:
        raise RunFailure(host.cause)
    raise typer.Exit(130)
