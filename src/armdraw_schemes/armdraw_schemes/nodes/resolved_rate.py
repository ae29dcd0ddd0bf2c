"""The resolved-rate scheme's node."""

from armdraw_ros.node import run_node
from armdraw_schemes.nodes.streaming import StreamingNode
from armdraw_schemes.resolved_rate import ResolvedRate


def main() -> None:
    """Run the node."""
    run_node(lambda: StreamingNode("resolved_rate_scheme", ResolvedRate))


if __name__ == "__main__":
    main()
