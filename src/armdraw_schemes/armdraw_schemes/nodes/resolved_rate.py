"""The resolved-rate scheme's node."""

from armdraw_ros.node import run_node
from armdraw_schemes.nodes.streaming import StreamingNode
from armdraw_schemes.resolved_rate import ResolvedRate


class ResolvedRateNode(StreamingNode):
    """Parameters: ``gain`` and ``damping_below``, as ``ResolvedRate`` has them."""

    def make_law(self) -> ResolvedRate:
        return ResolvedRate(
            self.robot.cell,
            self.setting("gain", ResolvedRate.gain),
            self.setting("damping_below", ResolvedRate.damping_below),
        )


def main() -> None:
    """Run the node."""
    run_node(lambda: ResolvedRateNode("resolved_rate_scheme"))


if __name__ == "__main__":
    main()
