"""How late the driver's loop may be before the robot ends its program."""

STREAMING_TIMEOUT = 0.04
"""How long the robot waits for a command while the computer plays the plan, s."""

IDLE_TIMEOUT = 1.0
"""How long it waits while no controller moves the arm, s."""

PLAYBACK_TIMEOUT = 0.4
"""How long it waits while it plays the plan itself, if armdraw has started the driver, s."""

PLAYBACK_RATE = 125
"""That driver's rate on every model, Hz. It spares the computer, as nothing has to keep time."""

PLAYBACK_OVERLAY = "armdraw-playback"
"""The folder of that driver's script. The robot's description shows it."""

STALL = 0.02
"""A longer gap between two joint states is a stall, s."""

WAKING = 0.2
"""After a stall the driver may repeat its last readings for this long, as it reconnects, s."""
