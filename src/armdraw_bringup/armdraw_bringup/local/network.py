"""What stands in for ROS: a counted clock, members that tick, and messages between them."""

import heapq
import itertools
from collections.abc import Callable, Collection
from functools import partial

from armdraw_core.stepper import TICK, Stepper
from armdraw_core.supervisor import Activity, Role, Sign, Supervisor


class Member:
    """A node's place in the network.

    Attributes:
        on_tick: Is called at each tick.
        on_alarm: Is called with the cause of each alarm.
        hung: While it is set, the member does nothing, and its messages wait for it.
    """

    def __init__(self, network: "Network", name: str, role: Role) -> None:
        self.name, self.role, self.hung = name, role, False
        self.stepper = Stepper(lambda: network.time, threads=False)
        self.supervisor = Supervisor(name, role, network.real, self.stepper, network.show)
        self.on_tick: Callable[[], None] = lambda: None
        self.on_alarm: Callable[[str], None] = lambda cause: None
        self._unread: list[Callable[[], object]] = []

    def deliver(self, message: Callable[[], object]) -> None:
        """Have the member act on a message: now, or when it no longer hangs."""
        if self.hung or self._unread:
            self._unread.append(message)
        else:
            message()

    def tick(self, watch: bool) -> None:
        """Do what a node does at a tick. Only with ``watch`` does it look for silent nodes."""
        if self.hung:
            return
        unread, self._unread = self._unread, []
        for message in unread:
            message()
        if watch:
            self.supervisor.tick()
        self.on_tick()
        self.stepper.step()


class Network:
    """The members and their clock.

    Args:
        real: Whether the members take the arm to be a real one.

    Attributes:
        time: s since the start.
        latency: How long a request to the driver takes to arrive, s.
        members: By role.
        ticks_per_watch: The supervisors tick at one in so many ticks.
    """

    def __init__(self, real: bool) -> None:
        self.real, self.time, self.latency = real, 0.0, 0.0
        self.members: dict[Role, Member] = {}
        self._ticks, self.ticks_per_watch = 0, 1
        self._order = itertools.count()
        self._on_the_way: list[tuple[float, int, Callable[[], object]]] = []

    def join(self, name: str, role: Role) -> Member:
        """Add a member."""
        self.members[role] = member = Member(self, name, role)
        return member

    def show(self, sign: Sign) -> None:
        """Give every member a sign of life."""
        for member in self.members.values():
            member.deliver(partial(member.supervisor.hear, sign))

    def alarm(self, cause: str) -> None:
        """Give every member an alarm."""
        for member in self.members.values():
            member.deliver(partial(member.on_alarm, cause))

    def to_driver(self, request: Callable[[], object]) -> None:
        """Have the driver act on a request after ``latency``."""
        act: Callable[[], object] = partial(self.members[Role.ARM].deliver, request)
        heapq.heappush(self._on_the_way, (self.time + self.latency, next(self._order), act))

    def advance(self, duration: float, idle: Collection[Role] = ()) -> None:
        """Let ``duration``, s, pass: tick the members if that is due, and deliver what arrives.

        Those in ``idle`` have nothing urgent to do, and tick only when their supervisors do.
        """
        self.time += duration
        if self.time >= self._ticks * TICK - 1e-9:
            watch = self._ticks % self.ticks_per_watch == 0
            for role, member in self.members.items():
                if watch or role not in idle:
                    member.tick(watch)
            self._ticks += 1
        while self._on_the_way and self._on_the_way[0][0] <= self.time + 1e-9:
            heapq.heappop(self._on_the_way)[2]()

    def close(self) -> None:
        """End every member's tasks."""
        for member in self.members.values():
            member.stepper.close()
            member.supervisor.tell(Activity.GONE)
