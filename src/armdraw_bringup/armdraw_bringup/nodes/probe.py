"""Look at a ROS domain before starting a graph in it."""

import os
import sys
import time

import rclpy
from rclpy.signals import SignalHandlerOptions

from armdraw_core import names
from armdraw_ros.intruders import DISCOVERY_TIME, arm_endpoints

GLANCE = 1.0
"""How long to look for another armdraw graph before attaching to a robot, s.

A simulation looks for the whole ``DISCOVERY_TIME``, because it must not miss a real arm.
"""


def find_occupant(domain: int, attach: bool, namespace: str = "") -> str | None:
    """Name what already occupies the domain. With ``attach``, a robot there is expected."""
    context = rclpy.Context()
    rclpy.init(
        args=[], context=context, domain_id=domain, signal_handler_options=SignalHandlerOptions.NO
    )
    node = rclpy.create_node(f"_armdraw_probe_{os.getpid()}", context=context, namespace=namespace)
    try:
        deadline = time.monotonic() + (GLANCE if attach else DISCOVERY_TIME)
        while time.monotonic() < deadline:
            time.sleep(0.05)
            if node.count_publishers(names.HEARTBEAT):
                return "another armdraw graph"
            for name, count in arm_endpoints(node).items():
                if count and not attach:
                    return f"a robot or a simulation (it offers {node.resolve_topic_name(name)})"
        return None
    finally:
        node.destroy_node()
        context.shutdown()


def main() -> None:
    """Take a domain, ``attach`` or ``own``, and a namespace. Print any occupant and exit with 2."""
    domain, mode, namespace = sys.argv[1:4]
    if occupant := find_occupant(int(domain), mode == "attach", namespace):
        print(occupant)
        sys.exit(2)


if __name__ == "__main__":
    main()
