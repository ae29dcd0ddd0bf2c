"""The Jacobian-transpose scheme's node."""

from armdraw_ros.node import run_node
from armdraw_schemes.jacobian_transpose import JacobianTranspose
from armdraw_schemes.nodes.streaming import StreamingNode


def main() -> None:
    """Run the node."""
    run_node(lambda: StreamingNode("jacobian_transpose_scheme", JacobianTranspose))


if __name__ == "__main__":
    main()
