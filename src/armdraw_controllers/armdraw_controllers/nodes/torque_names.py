"""The torque node's names on the graph, apart from the node so that they are quick to import."""

TORQUE_CONTROLLER = "torque_controller"
"""The node, and the controller under whose name it offers follow_joint_trajectory."""

ENGAGE = f"/{TORQUE_CONTROLLER}/engage"
"""A Trigger. Until the node is ready or has a reason to refuse, it fails with no message."""

TORQUE_HEARTBEAT = f"/{TORQUE_CONTROLLER}/heartbeat"
