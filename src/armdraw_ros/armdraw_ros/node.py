"""The life cycle of every node: parameters, a steady tick, and a stop that waits for the arm."""

import concurrent.futures
import contextlib
import gc
import math
import os
import signal
import sys
import threading
import time
import types
from collections.abc import Callable, Coroutine, Generator, Iterator
from pathlib import Path
from typing import Any, TypeVar

import rclpy
from armdraw_interfaces.msg import Heartbeat
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.experimental import EventsExecutor
from rclpy.node import Node
from rclpy.qos import QoSProfile
from rclpy.signals import SignalHandlerOptions

from armdraw_model.errors import Refusal, RunFailure
from armdraw_ros import names, qos

TICK = 0.02
"""The period of ``GraphNode.tick`` on the wall clock, s."""

LONGEST_GAP = 0.25
"""Beyond this time between two ticks, a node was too busy to read its messages, s."""

LONGEST_STOP = 60.0
"""A node that was asked to stop exits after this long, whatever it waits for, s."""

Value = TypeVar("Value", str, float, int, bool)
Result = TypeVar("Result")


class Abandoned(Refusal):
    """Slow work was called off before it had a result."""


@types.coroutine
def next_tick() -> Generator[None, None, None]:
    """Let the node read its messages before the calling coroutine goes on."""
    yield


class GraphNode(Node):
    """A node that finishes its part before it exits.

    SIGINT, SIGTERM and the death of the parent process only set ``stopping``. The node then runs
    on until ``can_exit``, so that Ctrl-C on a whole process group still stops the arm in order.
    """

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.stopping: bool = False
        self.failure: Refusal | RunFailure | None = None
        self._tasks: list[Coroutine[Any, Any, None]] = []
        self._listened, self._ticked_at = 0.0, time.monotonic()
        self.create_timer(TICK, self._tick)

    @property
    def listened(self) -> float:
        """A clock, s, that stands while the node stalls, as messages then wait unread."""
        return self._listened + min(time.monotonic() - self._ticked_at, LONGEST_GAP)

    def setting(self, name: str, default: Value) -> Value:
        """Read a parameter that cannot change while the node runs."""
        if not self.has_parameter(name):
            self.declare_parameter(name, default, ParameterDescriptor(read_only=True))
        return self.get_parameter(name).value

    async def until(self, condition: Callable[[], object], timeout: float = math.inf) -> bool:
        """Wait until ``condition`` holds at a tick. False after ``timeout``, s ``listened``."""
        deadline = self.listened + timeout
        while not condition():
            if self.listened > deadline:
                return False
            await next_tick()
        return True

    async def in_thread(
        self, work: Callable[[], Result], give_up: Callable[[], bool] = lambda: False
    ) -> Result:
        """Do slow work while the node stays responsive, unless it stops or ``give_up`` holds."""
        outcome: concurrent.futures.Future[Result] = concurrent.futures.Future()

        def run() -> None:
            try:
                outcome.set_result(work())
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        await self.until(lambda: outcome.done() or self.stopping or give_up())
        if not outcome.done():
            raise Abandoned("The work was called off.")
        return outcome.result()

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
        self._tasks.append(task)

    def _tick(self) -> None:
        self._listened, self._ticked_at = self.listened, time.monotonic()
        self.tick()
        for task in self._tasks[:]:
            try:
                task.send(None)
            except StopIteration:
                self._tasks.remove(task)
            except (Refusal, RunFailure) as error:  # The executor would log it with a traceback.
                self._tasks.remove(task)
                self.failure = error

    def tick(self) -> None:
        """Do whatever is due by the wall clock."""

    def can_exit(self) -> bool:
        """Tell whether a node that is ``stopping`` has finished its part."""
        return True

    def close(self) -> None:
        """Take leave, just before the node is destroyed, after an exception too."""


class SchemeMonitor:
    """Follows the heartbeat of the node that commands the arm."""

    def __init__(self, node: GraphNode, profile: QoSProfile = qos.NEWEST) -> None:
        self._node = node
        self._hear(Heartbeat(state=Heartbeat.GONE))
        node.create_subscription(Heartbeat, names.HEARTBEAT, self._hear, profile)

    def _hear(self, heartbeat: Heartbeat) -> None:
        self.last, self._heard_at = heartbeat, time.monotonic()
        self._listened_until = self._node.listened

    @property
    def silence(self) -> float:
        """The time since the last heartbeat, s on the wall clock, by which the arm is guarded."""
        return time.monotonic() - self._heard_at

    @property
    def lost(self) -> bool:
        """Whether we have listened for a heartbeat for so long that none will come."""
        return self._node.listened - self._listened_until > 5.0

    @property
    def gone(self) -> bool:
        """Whether the scheme node has left or died, or never came."""
        return self.last.state == Heartbeat.GONE or self.lost


def patience(node: GraphNode) -> float:
    """Return how long a stream of messages may be silent before its sender counts as lost, s.

    A simulation shares its computer with anything, and can hurt nobody.
    """
    return 0.5 if node.setting("target", "robot") == "robot" else 2.0


def spin(node: GraphNode) -> None:
    """Run a node until it was asked to stop and has finished its part."""
    executor = EventsExecutor(context=node.context)
    executor.add_node(node)
    # The parent may have died while we were importing.
    parent = int(os.environ.pop("ARMDRAW_PARENT", os.getppid()))
    deadline = math.inf

    def ask_to_stop(*_: object) -> None:
        node.stopping = True

    numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    handlers = [signal.signal(number, ask_to_stop) for number in numbers]
    try:
        # In rclpy 7.1.6 this executor's spin_until_future_complete hangs, so it is stepped.
        while not (node.stopping and (node.can_exit() or time.monotonic() > deadline)):
            executor.spin_once(5 * TICK)
            if node.failure:
                raise node.failure
            if node.stopping or os.getppid() != parent:
                node.stopping, deadline = True, min(deadline, time.monotonic() + LONGEST_STOP)
    finally:
        node.close()
        executor.shutdown()
        node.destroy_node()
        for number, handler in zip(numbers, handlers, strict=True):
            signal.signal(number, handler)


@contextlib.contextmanager
def ros_running() -> Iterator[None]:
    """Initialise rclpy, leaving signals to ``spin``. A user's own Fast DDS profile is kept."""
    profile = Path(__file__).with_name("fastdds.xml")
    os.environ.setdefault("FASTRTPS_DEFAULT_PROFILES_FILE", str(profile))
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
            gc.freeze()  # A collection that looked at all imported objects would miss cycles.
            spin(node)
    except (Refusal, RunFailure) as error:
        print(error, file=sys.stderr)
        sys.exit(2 if isinstance(error, Refusal) else 1)
