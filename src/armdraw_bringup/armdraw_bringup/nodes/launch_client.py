"""The client of /draw under ros2 launch, where nobody is at the keyboard."""

import pickle
import sys
from pathlib import Path

from armdraw_bringup.nodes.client import DrawClient
from armdraw_bringup.terminal import Terminal
from armdraw_ros.node import ros_running
from armdraw_trajectories.conversions import drawing_to_goal


def main() -> None:
    """Draw. The argument is the launch's folder of notes: ``goal``, ``death`` and ``outcome``."""
    notes = Path(sys.argv[1])

    def death() -> tuple[str, str] | None:
        note = notes / "death"
        return pickle.loads(note.read_bytes()) if note.exists() else None

    goal = drawing_to_goal(*pickle.loads((notes / "goal").read_bytes()))
    with ros_running():
        outcome = DrawClient(goal, Terminal(), "service", death).draw()
    (notes / "outcome").write_bytes(pickle.dumps(outcome))


if __name__ == "__main__":
    main()
