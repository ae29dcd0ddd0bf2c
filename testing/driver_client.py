"""A client that knows a UR driver by its ROS interface alone, and so spells out every name."""

import time
from types import SimpleNamespace

import numpy as np
import rclpy
from control_msgs.action import FollowJointTrajectory
from control_msgs.msg import JointTolerance
from controller_manager_msgs.srv import ListControllers, SwitchController
from rcl_interfaces.srv import SetParameters
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray
from trajectory_msgs.msg import JointTrajectoryPoint

from armdraw_ros.conversions import floats, in_chain_order, seconds, to_duration, to_time

JOINTS = [
    f"{name}_joint"
    for name in ("shoulder_pan", "shoulder_lift", "elbow", "wrist_1", "wrist_2", "wrist_3")
]
SCALED = "scaled_joint_trajectory_controller"


class DriverClient:
    joints = JOINTS

    def __init__(self, process):
        self.process = process
        self._context = rclpy.Context()
        self._context.init(args=[])
        self.node = rclpy.create_node("client", context=self._context)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self._made = {}
        self.states = self.listen(JointState, "/joint_states")

    def close(self):
        self._executor.shutdown()
        self.node.destroy_node()
        self._context.shutdown()

    def until(self, condition, timeout=90):
        deadline = time.monotonic() + timeout
        while not (value := condition()):
            assert self.process.poll() is None, "The driver has exited."
            assert time.monotonic() < deadline, "The condition did not come true."
            self._executor.spin_once(0.02)
        return value

    def listen(self, kind, topic, qos=2000):
        messages = []
        self.node.create_subscription(kind, topic, messages.append, qos)
        return messages

    def publish(self, topic, message):
        if topic not in self._made:
            self._made[topic] = self.node.create_publisher(type(message), topic, 10)
            self.until(self._made[topic].get_subscription_count)
            self._be_discovered()
        self._made[topic].publish(message)

    def command(self, values, controller="forward_position_controller"):
        self.publish(f"/{controller}/commands", Float64MultiArray(data=floats(values)))

    @property
    def now(self):
        return seconds(self.until(lambda: self.states)[-1].header.stamp)

    @property
    def q(self):
        return np.array(in_chain_order(self.until(lambda: self.states)[-1], JOINTS))

    def trace(self, since):
        """Return the stamps and the positions of the states after a time."""
        states = [state for state in self.states if seconds(state.header.stamp) > since]
        stamps = [seconds(state.header.stamp) for state in states]
        return np.array(stamps), np.array([in_chain_order(state, JOINTS) for state in states])

    def catch_up(self):
        """Read the states that have queued up, as ``now`` and ``q`` are behind by those."""
        fresh = []
        subscription = self.node.create_subscription(JointState, "/joint_states", fresh.append, 1)
        present = seconds(self.until(lambda: fresh)[0].header.stamp)
        self.node.destroy_subscription(subscription)
        self.until(lambda: self.now >= present)

    def let_pass(self, duration):
        """Wait on the robot's clock."""
        self.catch_up()
        end = self.now + duration
        self.until(lambda: self.now >= end)

    def reach(self, q):
        self.until(lambda: np.allclose(self.q, q, rtol=0, atol=1e-6), timeout=30)

    def _answer(self, future):
        self.until(future.done)
        return future.result()

    def _be_discovered(self):
        """Wait until the driver knows our endpoints, or it drops our commands and its answers."""
        newest = self.node.create_client(ListControllers, "/controller_manager/list_controllers")
        self.until(newest.service_is_ready)

        def answers():
            future = newest.call_async(ListControllers.Request())
            self._executor.spin_until_future_complete(future, 2)
            return future.done()

        self.until(answers)

    def call(self, kind, name, **fields):
        if name not in self._made:
            self._made[name] = self.node.create_client(kind, name)
            self._be_discovered()
        self.until(self._made[name].service_is_ready)
        return self._answer(self._made[name].call_async(kind.Request(**fields)))

    def controllers(self):
        listed = self.call(ListControllers, "/controller_manager/list_controllers").controller
        return {controller.name: controller for controller in listed}

    def active(self):
        return {name for name, listed in self.controllers().items() if listed.state == "active"}

    def switch(self, activate=(), deactivate=(), strict=True):
        return self.call(
            SwitchController,
            "/controller_manager/switch_controller",
            activate_controllers=list(activate),
            deactivate_controllers=list(deactivate),
            strictness=2 if strict else 1,
        ).ok

    def rehearse(self, **values):
        parameters = [Parameter(n, value=v).to_parameter_msg() for n, v in values.items()]
        response = self.call(SetParameters, "/plant/set_parameters", parameters=parameters)
        return all(result.successful for result in response.results)

    def goal(self, *points, stamp=0.0, path=None, goal=None, goal_time=0.0):
        """Make a goal from points (time, positions[, velocities[, accelerations]])."""
        message = FollowJointTrajectory.Goal(goal_time_tolerance=to_duration(goal_time))
        message.trajectory.joint_names = list(JOINTS)
        message.trajectory.header.stamp = to_time(stamp)
        for when, *values in points:
            fields = zip(("positions", "velocities", "accelerations"), values, strict=False)
            point = JointTrajectoryPoint(**{name: floats(value) for name, value in fields})
            point.time_from_start = to_duration(when)
            message.trajectory.points.append(point)
        for tolerances, limit in ((message.path_tolerance, path), (message.goal_tolerance, goal)):
            tolerances += [JointTolerance(name=name, position=limit) for name in JOINTS if limit]
        return message

    def send(self, goal, controller=SCALED):
        """Return the goal's handle, its feedback so far, and a call that waits for its end."""
        if controller not in self._made:
            action = f"/{controller}/follow_joint_trajectory"
            self._made[controller] = ActionClient(self.node, FollowJointTrajectory, action)
            self._be_discovered()
        self.until(self._made[controller].server_is_ready)
        feedback = []
        sent = self._made[controller].send_goal_async(goal, lambda m: feedback.append(m.feedback))
        handle = self._answer(sent)
        result = handle.get_result_async() if handle.accepted else None

        def end():
            answer = self._answer(result)
            return answer.status, answer.result.error_code

        return SimpleNamespace(
            accepted=handle.accepted,
            cancel=handle.cancel_goal_async,
            feedback=feedback,
            result=result,
            end=end,
        )
