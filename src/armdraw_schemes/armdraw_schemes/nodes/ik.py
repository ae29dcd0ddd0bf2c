"""The IK scheme's node."""

from armdraw_ros import qos
from armdraw_ros.node import run_node
from armdraw_schemes.nodes.scheme import SchemeNode
from armdraw_schemes.trajectory_sender import TrajectorySender


class IkNode(SchemeNode):
    """Reads every joint state, as each moves its clock on."""

    def __init__(self, sender: type[TrajectorySender] = TrajectorySender) -> None:
        super().__init__("ik_scheme", qos.EVERY)
        self.serve(sender(self.robot, self.stepper))


def main() -> None:
    """Run the node."""
    run_node(IkNode)


if __name__ == "__main__":
    main()
