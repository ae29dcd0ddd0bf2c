"""The process that draws under ros2 launch, where nobody is at the keyboard."""

import json
import sys

from armdraw_bringup.nodes.client import DrawClient
from armdraw_bringup.outcome import Outcome
from armdraw_bringup.session import prepare, summarise
from armdraw_bringup.settings import Settings
from armdraw_bringup.terminal import Terminal
from armdraw_model.errors import Refusal
from armdraw_ros.node import ros_running, spin
from armdraw_trajectories.conversions import drawing_to_goal


def main() -> None:
    """Draw. The arguments are WHAT and the settings as JSON."""
    what, settings = sys.argv[1], Settings(**json.loads(sys.argv[2]))
    try:
        cell, drawing = prepare(what, settings)
    except Refusal as refusal:
        sys.exit(Outcome("refused", str(refusal)).announce())
    print(summarise(what, drawing, cell, settings))
    with ros_running():
        client = DrawClient(drawing_to_goal(drawing, what, settings.out), Terminal(), "service")
        spin(client)
    sys.exit((client.outcome or Outcome("aborted")).announce())


if __name__ == "__main__":
    main()
