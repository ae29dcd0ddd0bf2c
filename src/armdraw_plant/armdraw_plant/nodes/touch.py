"""What the plant tells of the pen's contact: as a sensor feels it, and as it truly is."""

from geometry_msgs.msg import PoseStamped, WrenchStamped
from pinocchio import SE3, SE3ToXYZQUAT
from rclpy.node import Node
from sensor_msgs.msg import JointState
from std_srvs.srv import Trigger

from armdraw_core import names
from armdraw_plant.driver import SimulatedDriver
from armdraw_ros import qos
from armdraw_ros.conversions import floats, to_time


class Touch:
    """Publishes the force sensor's readings: on an e-Series' own topic, or else on ``outside``.

    The arm's own are in the axes of the TCP, whose pose is published too.

    A plant with contact also publishes how far the pen's spring and its hard end are pressed, as
    two joints. That tells where the pen truly inks, so only the logger may read it.
    """

    def __init__(self, node: Node, driver: SimulatedDriver, outside: str) -> None:
        self._driver = driver
        own = driver.arm.robot.has_force_sensor
        self._outside = outside not in ("", names.WRENCH)
        self._wrenches = None
        if topic := outside or (names.WRENCH if own else ""):
            self._wrenches = node.create_publisher(WrenchStamped, topic, qos.EVERY)
        self._tcp = node.create_publisher(PoseStamped, names.TCP_POSE, qos.NEWEST)
        if own:
            node.create_service(Trigger, names.ZERO_SENSOR, self._zero)
        if driver.robot.physics.pen:
            self._pen = node.create_publisher(JointState, names.PEN_STATES, qos.EVERY)
        self._wrench, self._state = WrenchStamped(), JointState(name=["spring", "hard_end"])
        self._wrench.header.frame_id = "tool0_controller"

    def publish(self) -> None:
        """Publish the driver's readings. Call it before the joint state that they belong to."""
        driver = self._driver
        if self._tcp.get_subscription_count():
            self._tcp.publish(self._tcp_pose())
        if self._wrenches and self._wrenches.get_subscription_count():
            reading = driver.robot.read_wrench(self._outside)
            if reading is not None:
                force, torque = self._wrench.wrench.force, self._wrench.wrench.torque
                force.x, force.y, force.z, torque.x, torque.y, torque.z = reading.tolist()
                self._wrench.header.stamp = to_time(driver.time)
                self._wrenches.publish(self._wrench)

    def publish_pen(self) -> None:
        """Publish the true contact, which does not come through the driver."""
        driver = self._driver
        if pen := driver.robot.physics.pen:
            self._state.header.stamp = to_time(driver.time)
            self._state.position = floats([pen.depth, pen.crush])
            self._state.effort = floats([pen.force[2], pen.force[2] if pen.crush else 0.0])
            self._pen.publish(self._state)

    def _tcp_pose(self) -> PoseStamped:
        message = PoseStamped()
        message.header.frame_id, message.header.stamp = "base", to_time(self._driver.time)
        at, turn = message.pose.position, message.pose.orientation
        pose = SE3ToXYZQUAT(SE3(self._driver.robot.tcp_pose())).tolist()
        at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w = pose
        return message

    def _zero(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._driver.robot.zero_sensor()
        response.success = True
        return response
