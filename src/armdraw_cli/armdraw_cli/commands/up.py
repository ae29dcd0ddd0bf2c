"""armdraw up."""

from typing import Annotated

import typer

from armdraw_bringup.graph import describe, describe_arm
from armdraw_bringup.host import Host
from armdraw_bringup.processes import NodeSpec
from armdraw_bringup.run_spec import RunSpec, resolve
from armdraw_bringup.settings import Settings
from armdraw_cli.commands.view import PORT
from armdraw_cli.flags import with_settings
from armdraw_common.errors import Refusal
from armdraw_common.validation import flag_of
from armdraw_trajectories.options import DrawingOptions

NOT_THE_ARMS = (*DrawingOptions.model_fields, "scheme", "transpose_steps", "untuned", "view")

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
    for name in settings.unusual if arm_only else ():
        if name in NOT_THE_ARMS:
            raise Refusal(f"{flag_of(name)} does nothing with --arm-only. Give it to the drawing.")
    spec = resolve(settings)
    nodes = describe_arm(spec) if arm_only else describe(spec, PORT if settings.view else None)
    if not nodes:
        raise Refusal("--arm-only has nothing to start. Give --robot-ip, or another --target.")
    serve(spec, nodes)


def serve(spec: RunSpec, nodes: list[NodeSpec]) -> None:
    """Run nodes until Ctrl-C, or until one is lost."""
    with Host(spec, nodes) as host:
        host.serve()
    raise typer.Exit(130)
