"""The IK scheme's node, with a C++ torque law in the driver's own loop."""

import json

from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from std_msgs.msg import String

from armdraw_common.errors import Refusal
from armdraw_controllers import native
from armdraw_controllers.torque_service import TorqueParameters
from armdraw_ros import names, qos
from armdraw_ros.node import run_node
from armdraw_schemes.driver_port import ANSWERING
from armdraw_schemes.native_sender import NativeSender
from armdraw_schemes.nodes.scheme import SchemeNode


class NativeIkNode(SchemeNode):
    """Takes the torque node's parameters too, and hands the law to the controller manager."""

    def __init__(self) -> None:
        super().__init__("ik_scheme", qos.EVERY)
        law = self.read_parameters(TorqueParameters).load_law()
        if law.name not in native.PLUGIN_TYPES:
            raise Refusal(f"{law.name} has no C++ plugin. Run it in the torque node.")
        self._set = self.create_client(SetParameters, names.SET_MANAGER_PARAMETERS)
        self._sender = NativeSender(self.robot, self.stepper, law, self._define)
        self.create_subscription(String, names.TORQUE_LAW_STATUS, self._hear_status, qos.LATCHED)
        self.serve(self._sender)

    def _hear_status(self, status: String) -> None:
        self._sender.status = status.data

    async def _define(self, name: str, plugin: str, parameters: native.Parameters) -> bool:
        """The parameters go as arguments, since the driver's computer may not have our files."""
        arguments = [
            word
            for key, value in parameters.items()
            for word in ("-p", f"{key}:={json.dumps(value)}")
        ]
        given = {f"{name}.type": plugin, f"{name}.node_options_args": arguments}
        request = SetParameters.Request(
            parameters=[
                Parameter(key, value=value).to_parameter_msg() for key, value in given.items()
            ]
        )
        response = await self.call(self._set, request, ANSWERING)
        return bool(response and all(result.successful for result in response.results))


def main() -> None:
    """Run the node."""
    run_node(NativeIkNode)


if __name__ == "__main__":
    main()
