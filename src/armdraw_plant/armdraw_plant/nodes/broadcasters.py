"""What the driver and robot_state_publisher publish."""

import random
from array import array

import numpy as np
from geometry_msgs.msg import Quaternion, Transform, TransformStamped, Vector3
from pinocchio import SE3, SE3ToXYZQUAT
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool, Float64, Float64MultiArray, String
from tf2_msgs.msg import TFMessage
from ur_dashboard_msgs.msg import RobotMode, SafetyMode

from armdraw_common.errors import Refusal
from armdraw_core import names
from armdraw_plant.description import Joint, joints_of
from armdraw_plant.driver import SimulatedDriver
from armdraw_ros import lockstep, qos
from armdraw_ros.conversions import floats, to_time

GRIPPER = "finger_joint"


class JointStates:
    """/control_effort, and /joint_states in the driver's order unless ``arrange`` changes it."""

    def __init__(self, node: Node, driver: SimulatedDriver) -> None:
        self._driver = driver
        depth = round(2 * lockstep.WINDOW / driver.period)
        profile = QoSProfile(depth=depth, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self._publisher = node.create_publisher(JointState, names.JOINT_STATES, profile)
        self._effort = node.create_publisher(Float64MultiArray, names.CONTROL_EFFORT, qos.EVERY)
        self.arrange("sorted")

    def arrange(self, order: str) -> None:
        """List the joints ``sorted``, as a ``chain``, ``shuffled``, or ``with-gripper``."""
        chain = list(self._driver.arm.joint_names)
        orders = {
            "sorted": sorted(chain),
            "chain": chain,
            "shuffled": random.Random(1).sample(chain, len(chain)),
            "with-gripper": sorted([*chain, GRIPPER]),
        }
        if order not in orders:
            raise Refusal(f"There is no joint order {order!r}. Choose from {', '.join(orders)}.")
        listed = orders[order]
        self._slots = np.array([listed.index(name) for name in chain])
        position, velocity, effort = (floats(np.zeros(len(listed))) for _ in range(3))
        message = JointState(name=listed, position=position, velocity=velocity, effort=effort)
        message.header.frame_id = "base_link"
        # Writing through views of one message is several times cheaper than making a new one.
        self._fields = [*map(np.frombuffer, (message.position, message.velocity, message.effort))]
        self._message = message

    def publish(self) -> None:
        """Publish the current state, unless the states are lost."""
        if self._driver.states_lost:
            return
        spent = array("d", (self._driver.time, *self._driver.robot.spent))
        self._effort.publish(Float64MultiArray(data=spent))
        stamp = self._message.header.stamp
        for field, values in zip(self._fields, self._driver.readings, strict=True):
            field[self._slots] = values
        stamp.sec, stamp.nanosec = divmod(round(self._driver.time * 1e3) * 10**6, 10**9)
        self._publisher.publish(self._message)


class StatusTopics:
    """Speed scaling, the modes, the program's state, and a plugin's estimates and failure."""

    def __init__(self, node: Node, driver: SimulatedDriver, fast: bool) -> None:
        self._driver, self._fast = driver, fast
        self._log = node.get_logger()
        self._scaling = node.create_publisher(Float64, names.SPEED_SCALING, qos.LATCHED)
        self._safety = node.create_publisher(SafetyMode, names.SAFETY_MODE, qos.LATCHED)
        self._program = node.create_publisher(Bool, names.PROGRAM_RUNNING, qos.LATCHED)
        self._alarm = node.create_publisher(String, names.ALARM, qos.EVERY)
        self._estimates = node.create_publisher(Float64MultiArray, names.ESTIMATES, 10)
        mode = node.create_publisher(RobotMode, names.ROBOT_MODE, qos.LATCHED)
        mode.publish(RobotMode(mode=RobotMode.RUNNING))
        self._told_scaling: float | None = None
        self._told_stop: bool | None = None
        self._told_running = self._told_ignoring = False
        self._told_failure = ""

    def publish(self) -> None:
        """Publish what has changed, and in real time the speed scaling in any case."""
        driver, robot = self._driver, self._driver.robot
        if driver.protective_stop != self._told_stop:
            self._told_stop = driver.protective_stop
            mode = SafetyMode.PROTECTIVE_STOP if driver.protective_stop else SafetyMode.NORMAL
            self._safety.publish(SafetyMode(mode=mode))
        if driver.program_running != self._told_running:
            self._told_running = driver.program_running
            self._program.publish(Bool(data=driver.program_running))
        if driver.scaling != self._told_scaling or not self._fast:
            self._publish_scaling()
        if robot.failure != self._told_failure:
            self._told_failure = robot.failure
            self._alarm.publish(String(data=robot.failure))
        if robot.servo.ignoring and not self._told_ignoring:
            self._log.warning("The robot ignores a position that is too far from the last one.")
        self._told_ignoring = robot.servo.ignoring

    def _publish_scaling(self) -> None:
        self._told_scaling = self._driver.scaling
        self._scaling.publish(Float64(data=100 * self._driver.scaling))

    def repeat(self) -> None:
        """Publish what is repeated at a fixed rate: the estimates and, if fast, the scaling."""
        if self._fast:
            self._publish_scaling()
        plugin = self._driver.robot.plugin
        if plugin and plugin.estimates is not None:
            self._estimates.publish(Float64MultiArray(data=floats(plugin.estimates)))


class Frames:
    """/robot_description, /tf_static and /tf."""

    def __init__(self, node: Node, driver: SimulatedDriver) -> None:
        self._driver = driver
        urdf = driver.robot.urdf
        description = node.create_publisher(String, names.ROBOT_DESCRIPTION, qos.LATCHED)
        description.publish(String(data=urdf))
        joints = joints_of(urdf)
        static = node.create_publisher(TFMessage, "tf_static", qos.LATCHED)
        static.publish(self._transforms([joint for joint in joints if joint.fixed]))
        self._moving = [joint for joint in joints if not joint.fixed]
        self._publisher = node.create_publisher(TFMessage, "tf", 100)

    def publish(self) -> None:
        """Publish the moving links."""
        if self._publisher.get_subscription_count() and not self._driver.states_lost:
            self._publisher.publish(self._transforms(self._moving))

    def _transforms(self, joints: list[Joint]) -> TFMessage:
        message = TFMessage()
        for parent, child, _ in joints:
            pose = SE3(self._driver.robot.physics.link_pose(child, parent))
            x, y, z, qx, qy, qz, qw = SE3ToXYZQUAT(pose).tolist()
            transform = Transform(
                translation=Vector3(x=x, y=y, z=z), rotation=Quaternion(x=qx, y=qy, z=qz, w=qw)
            )
            stamped = TransformStamped(child_frame_id=child, transform=transform)
            stamped.header.frame_id, stamped.header.stamp = parent, to_time(self._driver.time)
            message.transforms.append(stamped)
        return message
