"""The node of a scheme that answers every joint state with positions."""

from geometry_msgs.msg import WrenchStamped
from std_srvs.srv import Trigger

from armdraw_ros import names, qos
from armdraw_schemes.cartesian_law import CartesianLaw
from armdraw_schemes.catalog import gains_of
from armdraw_schemes.nodes.scheme import SchemeNode
from armdraw_schemes.streamer import Streamer


class StreamingNode(SchemeNode, Streamer):
    """Reads only the newest joint state, so that a delay never causes a burst of commands.

    Give it a ``law``, each of whose gains becomes a parameter, or override ``make_law``.
    """

    def __init__(self, name: str, law: type[CartesianLaw] | None = None) -> None:
        SchemeNode.__init__(self, name, qos.NEWEST)
        Streamer.__init__(self, self.robot, self.stepper, self.make_law)
        self._law = law
        self.make_law()  # Declares its parameters, and refuses bad ones.
        self.serve(self)
        parameters = self.robot.parameters
        if parameters.force:
            self.create_subscription(WrenchStamped, parameters.wrench, self._feel, qos.UNRELIABLE)
        if parameters.by_key:
            self.create_service(Trigger, names.TOUCH, self._hear_touch)

    def _feel(self, reading: WrenchStamped) -> None:
        force = reading.wrench.force
        self.robot.hear_force((force.x, force.y, force.z))

    def _hear_touch(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        response.success = self.touch()
        response.message = "Noted." if response.success else "The pen is not coming down."
        return response

    def make_law(self) -> CartesianLaw:
        """Make the scheme's law for the robot's cell."""
        assert self._law is not None
        gains = {name: self.setting(name, value) for name, value in gains_of(self._law).items()}
        return self._law(self.robot.cell, **gains)
