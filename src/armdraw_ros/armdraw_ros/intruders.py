"""Notice a second arm on the graph, which our commands would reach too."""

from rclpy.node import Node

from armdraw_core import names

DISCOVERY_TIME = 4.0
"""How long a new node may take to learn of an old one, s. Fast DDS announces every 3 s."""

UNNAMED = "_NODE_NAME_UNKNOWN_"
"""The name that ROS gives a node when it has discovered its topics, but not yet its name."""


def state_publishers(node: Node) -> set[str]:
    """Name the nodes that publish joint states."""
    return {each.node_name for each in node.get_publishers_info_by_topic(names.JOINT_STATES)}


def arm_endpoints(node: Node) -> dict[str, int]:
    """Count the nodes that offer each of the names that only an arm's driver does."""
    switch = node.resolve_service_name(names.SWITCH_CONTROLLER)
    counts = {
        names.JOINT_STATES: node.count_publishers(names.JOINT_STATES),
        names.SWITCH_CONTROLLER: node.count_services(switch),
    }
    for action in map(names.trajectory_action, names.TRAJECTORY_CONTROLLERS):
        counts[action] = node.count_publishers(f"{action}/_action/status")
    return counts


def find_intruder(node: Node) -> str | None:
    """Say why a simulation must not go on, if anything that it offers is there twice."""
    for name, count in arm_endpoints(node).items():
        if count > 1:
            return (
                f"Something else offers {node.resolve_topic_name(name)} in this ROS domain, "
                "perhaps a robot's driver. Stop it, or set ROS_DOMAIN_ID to another number."
            )
    return None
