"""A plain rclpy client of the graph, as a user would write one."""

import time

import numpy as np
import rclpy
from armdraw_interfaces.action import Draw
from armdraw_interfaces.msg import DrawStatus
from control_msgs.action import FollowJointTrajectory
from controller_manager_msgs.srv import ListControllers
from rcl_interfaces.srv import SetParameters
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import JointState
from std_srvs.srv import Trigger
from trajectory_msgs.msg import JointTrajectoryPoint

from armdraw_model import load_cell

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class Observer:
    def __init__(self):
        self._context = rclpy.Context()
        rclpy.init(args=[], context=self._context, signal_handler_options=SignalHandlerOptions.NO)
        self.node = rclpy.create_node("observer", context=self._context)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self.cell = load_cell()
        self.notices = []
        self._clients = {}
        self._draw = ActionClient(self.node, Draw, "/draw")
        self._subscriptions = []
        self.forget()

    def forget(self):
        """Drop all that was heard of an earlier graph, and its last messages, which wait unread."""
        for subscription in self._subscriptions:
            self.node.destroy_subscription(subscription)
        self.q, self.stamp, self.status = None, 0.0, DrawStatus()
        self._subscriptions = [
            self.node.create_subscription(JointState, "/joint_states", self._hear_state, 1),
            self.node.create_subscription(DrawStatus, "/draw_status", self._hear_status, LATCHED),
        ]

    def close(self):
        self._executor.shutdown()
        self._draw.destroy()
        self.node.destroy_node()
        self._context.shutdown()

    def _hear_state(self, state):
        angles = dict(zip(state.name, state.position, strict=True))
        self.q = np.array([angles[name] for name in self.cell.arm.joint_names])
        self.stamp = state.header.stamp.sec + 1e-9 * state.header.stamp.nanosec

    def _hear_status(self, status):
        self.status = status

    @property
    def height(self):
        """The measured tip's height above the paper, m."""
        return np.inf if self.q is None else self.cell.pen_pose(self.q)[2, 3]

    def until(self, condition, patience=60.0):
        deadline = time.monotonic() + patience
        while not condition():
            assert time.monotonic() < deadline, f"Still waiting, at {self.status}"
            self._executor.spin_once(0.02)

    def until_drawing(self, progress=0.2):
        """Wait until the pen is on the paper, some way into a drawing."""
        self.until(lambda: self.status.phase not in ("", "idle"))
        self.until(
            lambda: (
                self.status.phase == "idle"
                or (
                    self.status.phase == "drawing"
                    and progress < self.status.progress
                    and self.height < 5e-4
                )
            )
        )
        assert self.status.phase == "drawing", self.status

    def travel(self, duration=0.5):
        """Watch for a time on the robot's clock, s, and return the most that a joint moved."""
        before = self.stamp
        self.until(lambda: self.stamp != before)
        end, seen = self.stamp + duration, []
        self.until(lambda: seen.append(self.q) or self.stamp >= end)
        return np.ptp(seen, axis=0).max()

    def result_of(self, future):
        self.until(future.done)
        return future.result()

    def latched(self, kind, topic):
        heard = []
        subscription = self.node.create_subscription(kind, topic, heard.append, LATCHED)
        self.until(lambda: heard)
        self.node.destroy_subscription(subscription)
        return heard[-1]

    def call(self, service, kind=Trigger, **fields):
        if service not in self._clients:
            self._clients[service] = self.node.create_client(kind, service)
        self.until(self._clients[service].service_is_ready)
        return self.result_of(self._clients[service].call_async(kind.Request(**fields)))

    def pendant(self, **values):
        """Act as a person at the simulated robot."""
        parameters = [Parameter(n, value=value).to_parameter_msg() for n, value in values.items()]
        answer = self.call("/plant/set_parameters", SetParameters, parameters=parameters)
        assert all(result.successful for result in answer.results), answer

    def jog(self, q):
        self.pendant(jog=",".join(map(str, q)))
        self.until(lambda: self.q is not None and np.abs(self.q - q).max() < 1e-4)

    def move_to(self, q):
        """Take a driver's arm to joint angles, as a lab's own program would."""
        action = "/scaled_joint_trajectory_controller/follow_joint_trajectory"
        client = ActionClient(self.node, FollowJointTrajectory, action)
        self.until(client.server_is_ready)
        goal = FollowJointTrajectory.Goal()
        goal.trajectory.joint_names = list(self.cell.arm.joint_names)
        goal.trajectory.points = [JointTrajectoryPoint(positions=list(map(float, q)))]
        goal.trajectory.points[0].time_from_start.sec = 4
        client.send_goal_async(goal)
        self.until(lambda: np.abs(self.q - q).max() < 1e-6)
        client.destroy()

    def active_controllers(self):
        listed = self.call("/controller_manager/list_controllers", ListControllers).controller
        return {
            each.name
            for each in listed
            if each.state == "active"
            and any(name.endswith(("/position", "/effort")) for name in each.claimed_interfaces)
        }

    def send(self, **fields):
        """Send /draw a goal, and return its handle."""
        self.until(self._draw.server_is_ready)
        self.status, self.notices = DrawStatus(), []
        return self.result_of(
            self._draw.send_goal_async(
                Draw.Goal(**fields), lambda update: self.notices.extend(update.feedback.notices)
            )
        )

    def outcome(self, handle):
        return self.result_of(handle.get_result_async()).result

    def draw(self, **fields):
        return self.outcome(self.send(**fields))
