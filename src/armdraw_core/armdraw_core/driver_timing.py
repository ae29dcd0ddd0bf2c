"""How late the driver's loop may be before the robot ends its program."""

PLAYBACK_RATE = 25
"""The driver's rate while the robot plays the plan, Hz. It sets that mode's time-out."""

STREAMING_TIMEOUT = 0.04
"""How long the robot waits for a command while the computer plays the plan, s."""

IDLE_TIMEOUT = 1.0
"""How long it waits while no controller moves the arm, s."""


def passthrough_timeout(rate_hz: float) -> float:
    """Return how long the robot waits while it plays the plan itself, s: five driver cycles."""
    return 5 / rate_hz
