"""The node of a scheme that answers every joint state with positions."""

import sys

from std_srvs.srv import Trigger

from armdraw_controllers.gains import read_gains
from armdraw_ros import names, qos
from armdraw_ros.node import run_node
from armdraw_schemes.cartesian_law import CartesianLaw
from armdraw_schemes.catalog import gains_type, law_type, make_law, node_name
from armdraw_schemes.nodes.scheme import SchemeNode
from armdraw_schemes.parameters import SchemeParameters
from armdraw_schemes.streamer import Streamer


class StreamingNode(SchemeNode, Streamer):
    """Reads only the newest joint state, so that a delay never causes a burst of commands.

    Give it a ``law``, or override ``make_law``. Each of the law's gains that is one number
    becomes a parameter, and the parameter ``gains`` overrides any, as the option does.
    """

    def __init__(self, name: str, law: type[CartesianLaw] | None = None) -> None:
        SchemeNode.__init__(self, name, qos.NEWEST)
        Streamer.__init__(self, self.robot, self.stepper, self.make_law)
        self._law = law
        self.make_law()  # Declares its parameters, and refuses bad ones.
        self.serve(self)
        if self.robot.parameters.by_key:
            self.create_service(Trigger, names.TOUCH, self._hear_touch)

    def _hear_touch(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        response.success = self.touch()
        response.message = "Noted." if response.success else "The pen is not coming down."
        return response

    def make_law(self) -> CartesianLaw:
        """Make the scheme's law for the robot's cell."""
        assert self._law is not None
        gains = {
            name: self.setting(name, field.default)
            for name, field in gains_type(self._law).model_fields.items()
            if field.annotation in (int, float) and name not in SchemeParameters.model_fields
        }
        gains |= read_gains(self.setting("gains", ""))
        return make_law(self._law.__name__, self._law, self.robot.cell, gains)


def main() -> None:
    """Run the node of the scheme that the first argument names."""
    run_node(lambda: StreamingNode(node_name(sys.argv[1]), law_type(sys.argv[1])))


if __name__ == "__main__":
    main()
