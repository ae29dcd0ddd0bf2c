"""The Jacobian-transpose scheme's node."""

from armdraw_ros.node import run_node
from armdraw_schemes.jacobian_transpose import JacobianTranspose
from armdraw_schemes.nodes.streaming import StreamingNode


class JacobianTransposeNode(StreamingNode):
    """Parameters: ``steps`` and ``rotation_length``, as ``JacobianTranspose`` has them."""

    def make_law(self) -> JacobianTranspose:
        return JacobianTranspose(
            self.robot.cell,
            self.setting("steps", JacobianTranspose.steps),
            self.setting("rotation_length", JacobianTranspose.rotation_length),
        )


def main() -> None:
    """Run the node."""
    run_node(lambda: JacobianTransposeNode("jacobian_transpose_scheme"))


if __name__ == "__main__":
    main()
