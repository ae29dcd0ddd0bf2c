"""The torque node: a plugin behind a trajectory action, through forward_effort_controller."""

from geometry_msgs.msg import WrenchStamped
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray
from std_srvs.srv import Trigger

from armdraw_controllers.nodes.trajectory_server import TrajectoryServer
from armdraw_controllers.parameters import TorqueParameters
from armdraw_controllers.torque_service import TorqueService
from armdraw_core import names
from armdraw_core.supervisor import Role
from armdraw_ros import qos
from armdraw_ros.conversions import floats, in_chain_order, seconds
from armdraw_ros.node import GraphNode, run_node
from armdraw_ros.robot_topics import watch_scaling


class TorqueNode(GraphNode):
    """Carries messages to and from a ``TorqueService``."""

    def __init__(self) -> None:
        super().__init__(names.TORQUE_CONTROLLER, Role.TORQUE)
        parameters = self.read_parameters(TorqueParameters)
        effort = names.commands_topic(names.FORWARD_EFFORT_CONTROLLER)
        self._commands = self.create_publisher(Float64MultiArray, effort, qos.NEWEST)
        self._service = service = TorqueService(
            parameters,
            parameters.load_cell(),
            self.supervisor,
            self.stepper,
            lambda torque: self._commands.publish(Float64MultiArray(data=floats(torque))),
            self.alarm_raiser(),
        )
        TrajectoryServer(self, names.TORQUE_CONTROLLER, service.follower, lambda: service.stamp)
        self._estimates = self.create_publisher(Float64MultiArray, names.ESTIMATES, 10)
        self.create_subscription(JointState, names.JOINT_STATES, self._hear_state, qos.NEWEST)
        if topic := parameters.wrench:
            self.create_subscription(WrenchStamped, topic, self._hear_force, qos.FRESH_OF_ANY)
        watch_scaling(self, service.status)
        self.create_service(Trigger, names.ENGAGE_TORQUE, self._engage)

    def can_exit(self) -> bool:
        return self.supervisor.gone(Role.SCHEME)

    def close(self) -> None:
        self._service.let_go()

    def tick(self) -> None:
        self._service.tick()
        if (estimates := self._service.estimates) is not None:
            self._estimates.publish(Float64MultiArray(data=floats(estimates)))

    def _engage(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        if self._commands.get_subscription_count():
            response.success, response.message = self._service.engage()
        return response

    def _hear_force(self, reading: WrenchStamped) -> None:
        force = reading.wrench.force
        self._service.hear_force((force.x, force.y, force.z))

    def _hear_state(self, state: JointState) -> None:
        joint_names = self._service.follower.joint_names
        q, v = (in_chain_order(state, joint_names, field) for field in ("position", "velocity"))
        if q and v:
            self._service.hear_state(seconds(state.header.stamp), q, v)


def main() -> None:
    """Run the node."""
    run_node(TorqueNode)


if __name__ == "__main__":
    main()
