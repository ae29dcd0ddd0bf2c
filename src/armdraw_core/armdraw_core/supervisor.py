"""Who is alive. Every node sends signs of life, and holds a ``Supervisor`` that reads the others'.

The scheme and the watchdog are the guards. Each guard watches every other node, and names in its
own signs the nodes that it has lost. The other nodes watch only the guards, and learn of any other
loss from the guards' signs.
"""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from enum import Enum

from armdraw_core.process_state import Process, is_starved
from armdraw_core.stepper import Stepper


class Role(str, Enum):
    """A node's job. A graph has at most one node in each, but any number of ``ONLOOKERS``."""

    SCHEME = "scheme"
    WATCHDOG = "watchdog"
    TORQUE = "torque"
    ARM = "arm"
    SERVER = "server"
    LOGGER = "logger"
    CLIENT = "client"
    VIEWER = "viewer"


class Activity(Enum):
    """What a node says of itself. A watchdog that is ``MOVING`` is guarding a motion."""

    IDLE = "idle"
    MOVING = "moving"
    GONE = "gone"


GUARDS = (Role.SCHEME, Role.WATCHDOG)

ONLOOKERS = (Role.CLIENT, Role.VIEWER)
"""These may exit while the arm moves. A hang aborts the run, as users stop the arm through them."""

PERIODS = {Role.SCHEME: 0.1, Role.WATCHDOG: 0.1, Role.TORQUE: 0.0}
PERIOD = 0.25
"""The time between two signs, s: by role, and for the roles that are not listed."""

PATIENCE_ON_A_ROBOT = {Role.SCHEME: 0.6, Role.WATCHDOG: 0.6, Role.TORQUE: 0.1}
PATIENCE_IN_SIMULATION = {Role.TORQUE: 1.2}
PATIENCE = 3.0
"""How long a node may be silent while the arm moves, s: by role, and for the other roles.

A simulation shares its computer with other programs, and can hurt nobody, so it is given longer.
"""

PATIENCE_AT_REST = 10.0
"""How long any node may be silent while the arm is at rest, s. It may be busy with a long plan."""

STARVED_PATIENCE = 3
"""A node that is only waiting for a processor may be silent this many times as long.

That is not for ever, as a guard that gets no processor time cannot stop the arm either.
"""

DELIVERY = 0.4
"""How long a starved node's sign may take to reach us, s. By then it may be asleep again."""

WORK, GUARDS_WORK = 0.6, 0.15
"""How much processor time a node may spend between two ticks and still count as working, s.

On a loaded computer that takes many times as long. The second is for the scheme and the watchdog
on a robot, which must be ready to stop the arm.
"""

HALTING = 6.0
"""How long the guards may take to stop the arm after a fault, s."""

LAST_REPLY = 0.5
"""How long a reply may come after the news that its sender has left, s."""


def allowed_work(role: Role, real: bool) -> float:
    """Return the processor time that a role's node may spend between two ticks, s."""
    if role is Role.TORQUE:
        return 0.0
    return GUARDS_WORK if real and role in GUARDS else WORK


Seat = tuple[Role, object]
"""A node's place in the graph. A newcomer takes the seat of its role, unless it is an onlooker."""


@dataclass(frozen=True)
class Sign:
    """A sign of life. ``lost`` maps the name of each node that the sender has lost to the cause."""

    node: str
    role: Role
    activity: Activity = Activity.IDLE
    lost: Mapping[str, str] = field(default_factory=dict)
    process: Process = field(default_factory=Process)

    @property
    def seat(self) -> Seat:
        """The sender's seat."""
        return self.role, (self.node, self.process[:2]) if self.role in ONLOOKERS else None


class Supervisor:
    """One node's view of the others.

    Args:
        node: This node's name.
        real: Whether the arm may be a real one.
        send: Publishes a sign.

    Attributes:
        stopping: Set it once the graph is asked to stop. The client may be gone by then.
    """

    def __init__(
        self, node: str, role: Role, real: bool, stepper: Stepper, send: Callable[[Sign], None]
    ) -> None:
        self._node, self._role, self._stepper, self._send = node, role, stepper, send
        self._real = real
        self._patience = PATIENCE_ON_A_ROBOT if real else PATIENCE_IN_SIMULATION
        self._least_patience = min(PATIENCE, *self._patience.values())
        self.stopping = False
        self._activity = Activity.IDLE
        self._signs: dict[Seat, Sign] = {}
        self._heard_at: dict[Seat, float] = {}
        self._starved_at: dict[Seat, float] = {}
        self._silent: dict[Seat, str] = {}
        self._dead: dict[str, str] = {}
        self._sent_at, self._moving_since = -math.inf, math.inf

    @property
    def sign(self) -> Sign:
        """What this node says of itself now."""
        verdicts = self._verdicts if self._role in GUARDS else {}
        return Sign(self._node, self._role, self._activity, verdicts | self._dead)

    @property
    def _verdicts(self) -> dict[str, str]:
        return {self._signs[seat].node: cause for seat, cause in self._silent.items()}

    @property
    def lost(self) -> dict[str, str]:
        """Map each dead or hung node to the cause, whether we noticed it or another node did."""
        lost = self._verdicts if self._silent else {}
        for seat, sign in self._signs.items():
            if sign.lost and sign.activity is not Activity.GONE and seat not in self._silent:
                lost |= sign.lost
        return lost | self._dead

    @property
    def cause(self) -> str:
        """Why the graph is not whole, or empty if it is."""
        return next(iter((self._dead or self.lost).values()), "")

    @property
    def arm_moves(self) -> bool:
        """Whether a guard says that a motion is under way."""
        return Activity.MOVING in map(self.activity, GUARDS)

    def activity(self, role: Role) -> Activity:
        """Return what a role's node does. One that is lost, or never came, is ``GONE``."""
        if role is self._role:
            return self._activity
        sign = self._signs.get((role, None))
        return Activity.GONE if sign is None or sign.node in self.lost else sign.activity

    def gone(self, role: Role) -> bool:
        """Tell whether a role's node has left, is lost, or never came."""
        return self.activity(role) is Activity.GONE

    def has_lost(self, role: Role) -> bool:
        """Tell whether a role's node came, and then died or hung."""
        sign = self._signs.get((role, None))
        return sign is not None and sign.node in self.lost

    def tell(self, activity: Activity) -> None:
        """Say what this node does. The others hear of a change at once."""
        if activity is not self._activity:
            self._activity = activity
            self._send_sign()

    @property
    def present(self) -> set[str]:
        """The names of the other nodes that have come, and have neither left nor been lost."""
        here = {sign.node for sign in self._signs.values() if sign.activity is not Activity.GONE}
        return here - self.lost.keys()

    def report_death(self, node: str, cause: str) -> None:
        """Tell the graph that a node's process has ended. Only its parent can know that at once."""
        if node not in self._dead:
            self._dead[node] = cause
            self._send_sign()

    def hear(self, sign: Sign) -> None:
        """Take another node's sign."""
        if sign.role is self._role:
            return
        now = self._stepper.listened
        if sign.role in ONLOOKERS and sign.seat not in self._signs and not self.arm_moves:
            self._forget_onlookers([sign.role], now - 4 * PERIOD)  # It may be one's successor.
        self._silent.pop(sign.seat, None)
        # The sender is leaving. Remember the nodes that it had lost, until we hear from them again.
        if sign.activity is Activity.GONE:
            known = self._signs.items()
            self._silent |= {
                seat: sign.lost[each.node] for seat, each in known if each.node in sign.lost
            }
            if self.arm_moves and sign.role not in ONLOOKERS:
                self._silent[sign.seat] = f"The {sign.node} node left while the arm moved."
        self._signs[sign.seat], self._heard_at[sign.seat] = sign, now

    def tick(self) -> None:
        """Look for silent nodes, and send a sign if one is due."""
        now = self._stepper.listened
        self._moving_since = min(self._moving_since, now) if self.arm_moves else math.inf
        longest_silence = now - min(self._heard_at.values(), default=now)
        news = longest_silence >= self._least_patience and self._find_silent(now)
        period = PERIODS.get(self._role, PERIOD)
        if self._role is Role.TORQUE and self._activity is not Activity.MOVING:
            period = PERIOD
        if news or now - self._sent_at >= period - 1e-9:
            self._send_sign()

    def _find_silent(self, now: float) -> bool:
        """Judge the nodes that this one watches, and tell whether one is newly lost."""
        self._forget_onlookers(ONLOOKERS, now - 2 * PATIENCE_AT_REST)
        news = False
        for seat, sign in self._signs.items():
            watched = self._watches(sign.role) and sign.activity is not Activity.GONE
            if watched and seat not in self._silent and (cause := self._judge(sign, now)):
                self._silent[seat], news = cause, True
        return news

    def _forget_onlookers(self, roles: Collection[Role], silent_since: float) -> None:
        """Let later drawings go on without a client or a viewer that was lost before them."""
        for seat, heard_at in list(self._heard_at.items()):
            if heard_at < silent_since and seat[0] in roles:
                del self._signs[seat], self._heard_at[seat]
                self._silent.pop(seat, None)

    def _judge(self, sign: Sign, now: float) -> str:
        """Say why the sender of a last sign is lost, or nothing if it is not."""
        if now <= self._deadline(sign, 1):
            return ""
        if is_starved(sign.process, allowed_work(sign.role, self._real)):
            self._starved_at[sign.seat] = now
        if now > self._starved_at.get(sign.seat, -math.inf) + DELIVERY:
            return f"The {sign.node} node hangs or has died."
        if now <= self._deadline(sign, STARVED_PATIENCE):
            return ""
        return f"The {sign.node} node gets no processor time. Close other programs."

    def _watches(self, role: Role) -> bool:
        """Tell whether this node watches a role. All watch the guards, in case both hang."""
        if self._role not in GUARDS:
            return role in GUARDS
        return not (role in ONLOOKERS and self.stopping)

    def _deadline(self, sign: Sign, stretch: float) -> float:
        heard_at = self._heard_at[sign.seat]
        deadline = heard_at + stretch * PATIENCE_AT_REST
        if self._role not in GUARDS:
            return deadline
        resting_torque_node = sign.role is Role.TORQUE and sign.activity is not Activity.MOVING
        patience = PATIENCE if resting_torque_node else self._patience.get(sign.role, PATIENCE)
        # Count from the motion's start at the earliest, as the node may have been busy planning.
        return min(deadline, max(heard_at, self._moving_since) + stretch * patience)

    def _send_sign(self) -> None:
        self._sent_at = self._stepper.listened
        self._send(self.sign)
