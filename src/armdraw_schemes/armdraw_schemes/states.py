"""The states of a motion, and the one table of how each leads to the next."""

from enum import Enum, auto


class State(Enum):
    """What the scheme is doing with the path that it was given."""

    IDLE = auto()
    WAITING = auto()
    """Waits for the driver, for the watchdog, and for the robot's program to run."""
    CHECKING = auto()
    """Makes the joint plan from the measured pose, and checks all of it."""
    UNARMED = auto()
    """A real robot's plan waits for a call to /arm."""
    ENGAGING = auto()
    """Waits for the watchdog to confirm that it is watching, then activates the controller."""
    MOVING = auto()
    BRAKING = auto()
    """Slows down along the line, and lifts the pen."""
    BACKING_OFF = auto()
    """The arm has stopped short for the pen's sake, and takes it off whatever it has met."""
    HELD = auto()
    """The robot was paused in mid-motion. No controller is active until it plays again."""
    SETTLING = auto()
    """The arm catches up with its last command."""
    RELEASING = auto()
    """Deactivates the controller. Every goal ends here, however it went."""


class Event(Enum):
    """What ends a state."""

    GOAL = auto()
    FINISHED = auto()
    """The state's own work is done."""
    NEEDS_ARMING = auto()
    ARMED = auto()
    CHECK_ONLY = auto()
    CANCEL = auto()
    """The client, or a signal, asks for a gentle stop."""
    CRAWLING = auto()
    """The robot is so slow that a gentle stop would take very long, and is not needed."""
    PAUSE = auto()
    """The robot's speed scaling is zero."""
    UNMOVED = auto()
    """The robot was paused before the arm had moved, so the plan is made anew after Play."""
    PEN_FAULT = auto()
    """The pen met too great a force, found no paper, or lost its sensor."""
    FAULT = auto()


_LEAVE = {Event.CANCEL: State.RELEASING, Event.FAULT: State.RELEASING}

TRANSITIONS: dict[State, dict[Event, State]] = {
    State.IDLE: {Event.GOAL: State.WAITING},
    State.WAITING: {Event.FINISHED: State.CHECKING, **_LEAVE},
    State.CHECKING: {
        Event.CHECK_ONLY: State.RELEASING,
        Event.NEEDS_ARMING: State.UNARMED,
        Event.ARMED: State.ENGAGING,
        Event.PAUSE: State.WAITING,
        **_LEAVE,
    },
    State.UNARMED: {Event.ARMED: State.ENGAGING, Event.PAUSE: State.WAITING, **_LEAVE},
    State.ENGAGING: {Event.FINISHED: State.MOVING, Event.PAUSE: State.HELD, **_LEAVE},
    State.MOVING: {
        Event.FINISHED: State.SETTLING,
        Event.CANCEL: State.BRAKING,
        Event.PAUSE: State.HELD,
        Event.PEN_FAULT: State.BACKING_OFF,
        Event.FAULT: State.RELEASING,
    },
    State.BRAKING: {
        Event.FINISHED: State.SETTLING,
        Event.CRAWLING: State.RELEASING,
        Event.PEN_FAULT: State.BACKING_OFF,
        Event.FAULT: State.RELEASING,
    },
    State.BACKING_OFF: {
        Event.FINISHED: State.SETTLING,
        Event.PAUSE: State.RELEASING,
        Event.FAULT: State.RELEASING,
    },
    State.HELD: {Event.FINISHED: State.ENGAGING, Event.UNMOVED: State.WAITING, **_LEAVE},
    State.SETTLING: {
        Event.FINISHED: State.RELEASING,
        Event.PAUSE: State.RELEASING,
        Event.FAULT: State.RELEASING,
    },
    State.RELEASING: {Event.FINISHED: State.IDLE},
}
"""An event that a state's row does not list is ignored in that state."""

COMMANDING = (State.MOVING, State.BRAKING, State.BACKING_OFF, State.SETTLING)
"""The states in which a controller of ours moves the arm."""
