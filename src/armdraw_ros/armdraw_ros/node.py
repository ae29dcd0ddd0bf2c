"""The life cycle of every node: parameters, a steady tick, and a stop that waits for the arm."""

import contextlib
import gc
import math
import os
import signal
import sys
import time
from collections.abc import Callable, Coroutine, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

import rclpy
from pydantic import BaseModel, TypeAdapter, ValidationError
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.action import ActionClient, ActionServer
from rclpy.experimental import EventsExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from std_msgs.msg import String

from armdraw_common.errors import Refusal, RunFailure
from armdraw_common.signals import STOP_SIGNALS, handled
from armdraw_core import names
from armdraw_core.parameters import TargetOptions, as_parameters
from armdraw_core.pulse import Pulse
from armdraw_core.stepper import TICK, Stepper
from armdraw_core.supervisor import ONLOOKERS, Activity, Role, Supervisor, allowed_work
from armdraw_ros import qos
from armdraw_ros.diagnostics import Diagnostics

LONGEST_STOP = 60.0
"""A node that was asked to stop exits after this long, whatever it waits for, s."""

LONGEST_TEARDOWN = 8
"""A node's process ends this long after its node has closed, s, even if DDS has deadlocked."""

Value = TypeVar("Value", str, float, int, bool)
Result = TypeVar("Result")
Parameters = TypeVar("Parameters", bound=BaseModel)


class GraphNode(Node):
    """A node that finishes its part before it exits.

    ``STOP_SIGNALS`` and the death of the parent process only set ``stopping``. The node then runs
    on until ``can_exit``, so that Ctrl-C on a whole process group still stops the arm in order.

    Args:
        role: With one, the node has a ``supervisor``, and shows on /diagnostics that it lives.
    """

    supervisor: Supervisor

    def __init__(self, name: str, role: Role | None = None, namespace: str = "") -> None:
        super().__init__(name, namespace=namespace or None)
        self.stopping: bool = False
        self.failure: Refusal | RunFailure | None = None
        self.stepper, self._role = Stepper(), role
        if role:
            real = self.read_parameters(TargetOptions).real
            diagnostics = Diagnostics(self, lambda sign: self.supervisor.hear(sign))
            self.pulse = Pulse.of_this_thread(diagnostics.send, allowed_work(role, real))
            self.supervisor = Supervisor(self.get_name(), role, real, self.stepper, self.pulse.send)
        self.create_timer(TICK, self._tick)

    @property
    def listened(self) -> float:
        """The time for which the node has been reading its messages, s."""
        return self.stepper.listened

    def setting(self, name: str, default: Value) -> Value:
        """Read a parameter that cannot change while the node runs, as the type of its default."""
        given = self._declared(name, default)
        try:
            return TypeAdapter(type(default)).validate_python(given)
        except ValidationError as error:
            raise self._refusal(name, error.errors()[0]) from None

    def read_parameters(self, model: type[Parameters], **defaults: object) -> Parameters:
        """Read a parameter for each field of a model. ``defaults`` replace the model's own."""
        defaults = as_parameters(model.model_construct()) | defaults
        values = {name: self._declared(name, defaults.get(name)) for name in model.model_fields}
        try:
            return model(**values)
        except ValidationError as error:
            first = error.errors()[0]
            raise self._refusal(str(first["loc"][0]), first) from None

    def _declared(self, name: str, default: object) -> Any:
        if not self.has_parameter(name):  # A file's 20 is an integer, and serves as a float too.
            descriptor = ParameterDescriptor(read_only=True, dynamic_typing=True)
            self.declare_parameter(name, default, descriptor)
        return self.get_parameter(name).value

    def _refusal(self, name: str, error: Mapping[str, Any]) -> Refusal:
        return Refusal(
            f"The parameter {name} of {self.get_name()} is {error['input']!r}. {error['msg']}."
        )

    async def until(self, condition: Callable[[], object], timeout: float = math.inf) -> bool:
        """Wait until ``condition`` holds at a tick. False after ``timeout``, s ``listened``."""
        return await self.stepper.until(condition, timeout)

    async def in_thread(
        self, work: Callable[[], Result], give_up: Callable[[], bool] = lambda: False
    ) -> Result:
        """Do slow work while the node stays responsive, unless it stops or ``give_up`` holds."""
        return await self.stepper.in_thread(work, lambda: self.stopping or give_up())

    async def call(self, client: Any, request: Any, timeout: float) -> Any:
        """Call a service. None if it does not appear, or does not answer, within ``timeout``, s."""
        if not await self.until(client.service_is_ready, timeout):
            return None
        response = client.call_async(request)
        return response.result() if await self.until(response.done, timeout) else None

    def start(self, task: Coroutine[Any, Any, None]) -> None:
        """Run a coroutine, a step at each tick. An exception in it ends the node.

        The executor would poll a waiting coroutine without rest, and hide its exceptions.
        """
        self.stepper.start(task)

    def on_alarm(self, hear: Callable[[str], None]) -> None:
        """Have ``hear`` called with the cause of each alarm."""

        def read(alarm: String) -> None:
            hear(alarm.data)

        self.create_subscription(String, names.ALARM, read, qos.EVERY)

    def alarm_raiser(self) -> Callable[[str], None]:
        """Return a function that raises the alarm.

        Call this when the node starts, so that the others discover its publisher in time.
        """
        publisher = self.create_publisher(String, names.ALARM, qos.EVERY)
        return lambda cause: publisher.publish(String(data=cause))

    def _tick(self) -> None:
        try:
            if self._role:
                self.supervisor.stopping = self.stopping
                self.supervisor.tick()
            self.tick()
            self.stepper.step()
        except (Refusal, RunFailure) as error:  # The executor would log it with a traceback.
            self.failure = error

    def tick(self) -> None:
        """Do whatever is due by the wall clock."""

    def can_exit(self) -> bool:
        """Tell whether a node that is ``stopping`` has finished its part."""
        return True

    def close(self) -> None:
        """Clean up just before the node is destroyed. This runs after an exception too."""

    def _may_leave(self) -> bool:
        needed = self._role not in (None, *ONLOOKERS) and self.supervisor.arm_moves
        return not needed and self.can_exit()

    def _leave(self) -> None:
        self.stepper.close()
        self.close()
        if self._role:
            self.supervisor.tell(Activity.GONE)


def spin(node: GraphNode, on_closed: Callable[[], object] = lambda: None) -> None:
    """Run a node until it was asked to stop and has finished its part."""
    executor = EventsExecutor(context=node.context)
    executor.add_node(node)
    # The parent may have died while we were importing.
    parent = int(os.environ.pop("ARMDRAW_PARENT", os.getppid()))
    deadline = math.inf

    def ask_to_stop(*_: object) -> None:
        node.stopping = True

    with handled(STOP_SIGNALS, ask_to_stop):
        try:
            # In rclpy 7.1.6 this executor's spin_until_future_complete hangs, so it is stepped.
            while not (node.stopping and (node._may_leave() or time.monotonic() > deadline)):
                executor.spin_once(5 * TICK)
                if node.failure:
                    raise node.failure
                if node.stopping or os.getppid() != parent:
                    node.stopping, deadline = True, min(deadline, time.monotonic() + LONGEST_STOP)
        finally:
            node._leave()
            on_closed()
            executor.shutdown()
            # destroy_node leaves actions alone, and they would keep us in the ROS domain.
            for waitable in list(node.waitables):
                if isinstance(waitable, ActionClient | ActionServer):
                    waitable.destroy()
            node.destroy_node()


@contextlib.contextmanager
def ros_running() -> Iterator[None]:
    """Initialise rclpy, leaving signals to ``spin``. A user's own Fast DDS profile is kept."""
    old, new = "FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE"
    # Fast DDS 3 renamed its library, that variable and a tag.
    folders = os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)
    third = any(Path(each, "libfastdds.so").exists() for each in folders)
    profile = Path(__file__).with_name("fastdds3.xml" if third else "fastdds.xml")
    os.environ.setdefault(new if third and old not in os.environ else old, str(profile))
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    try:
        yield
    finally:
        rclpy.try_shutdown()


def run_node(make: Callable[[], GraphNode]) -> None:
    """Be a node's ``main``. A refusal or failure is printed and becomes the exit status."""
    try:
        with ros_running():
            node = make()
            # Keep the garbage collector from scanning every imported object, which would make the
            # node miss control cycles.
            gc.freeze()
            spin(node, on_closed=lambda: signal.alarm(LONGEST_TEARDOWN))
    except (Refusal, RunFailure) as error:
        print(error, file=sys.stderr)
        sys.exit(2 if isinstance(error, Refusal) else 1)
