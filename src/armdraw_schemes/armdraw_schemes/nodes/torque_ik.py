"""The IK scheme's node, with the torque node in the place of the trajectory controller."""

from armdraw_ros.node import run_node
from armdraw_schemes.nodes.ik import IkNode
from armdraw_schemes.torque_sender import TorqueSender


def main() -> None:
    """Run the node."""
    run_node(lambda: IkNode(TorqueSender))


if __name__ == "__main__":
    main()
