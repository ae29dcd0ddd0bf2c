"""The driver's services: the controller manager's, and the speed slider."""

import contextlib
from functools import partial
from typing import Any

from controller_manager_msgs.msg import ControllerState
from controller_manager_msgs.srv import ListControllers, SwitchController
from rclpy.node import Node
from rclpy.qos import HistoryPolicy, QoSProfile
from ur_msgs.srv import SetSpeedSliderFraction

from armdraw_common.errors import Refusal
from armdraw_core import names
from armdraw_plant.controller_manager import BROADCASTERS, EFFORT, MOTION_CONTROLLERS, PASSTHROUGH
from armdraw_plant.driver import SimulatedDriver
from armdraw_ros.controller_steps import STEPS

SLOWEST_SLIDER = 0.01


class Services:
    """Offers the services on ``node``."""

    def __init__(self, node: Node, driver: SimulatedDriver) -> None:
        self._driver = driver
        keep_all = QoSProfile(history=HistoryPolicy.KEEP_ALL)
        node.create_service(
            ListControllers, names.LIST_CONTROLLERS, self._list, qos_profile=keep_all
        )
        node.create_service(
            SwitchController, names.SWITCH_CONTROLLER, self._switch, qos_profile=keep_all
        )
        for step, kind in STEPS.items():
            node.create_service(kind, names.controller_service(step), partial(self._change, step))
        node.create_service(SetSpeedSliderFraction, names.SET_SPEED_SLIDER, self._slide)

    def _list(
        self, _: ListControllers.Request, response: ListControllers.Response
    ) -> ListControllers.Response:
        arm = self._driver.arm
        kinds = BROADCASTERS | MOTION_CONTROLLERS
        for name, resting in (dict.fromkeys(BROADCASTERS, "active") | self._driver.loaded).items():
            state = ControllerState(name=name, type=kinds[name], state=resting)
            state.update_rate = int(self._driver.loop.rate_hz)
            if name == PASSTHROUGH:
                state.required_command_interfaces = [names.PASSTHROUGH_INTERFACE]
            elif name in MOTION_CONTROLLERS:
                command = "effort" if name == EFFORT else "position"
                state.required_command_interfaces = [f"{j}/{command}" for j in arm.joint_names]
            if name == self._driver.active:
                state.state, state.claimed_interfaces = "active", state.required_command_interfaces
            response.controller.append(state)
        return response

    def _switch(
        self, request: SwitchController.Request, response: SwitchController.Response
    ) -> SwitchController.Response:
        strict = request.strictness == SwitchController.Request.STRICT
        try:
            self._driver.switch(
                request.activate_controllers, request.deactivate_controllers, strict
            )
            response.ok = True
        except Refusal as refusal:
            response.message = str(refusal)
        return response

    def _change(self, step: str, request: Any, response: Any) -> Any:
        with contextlib.suppress(Refusal):
            self._driver.change(step, request.name)
            response.ok = True
        return response

    def _slide(
        self, request: SetSpeedSliderFraction.Request, response: SetSpeedSliderFraction.Response
    ) -> SetSpeedSliderFraction.Response:
        response.success = SLOWEST_SLIDER <= request.speed_slider_fraction <= 1.0
        if response.success:
            self._driver.slider = request.speed_slider_fraction
        return response
