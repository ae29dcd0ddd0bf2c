"""Where the virtual robot listens. Clients know UR's numbers, so a computer has room for one."""

HOST = "127.0.0.1"

DASHBOARD = 29999
PRIMARY = 30001
SECONDARY = 30002
RTDE = 30004

PENDANT = 29998
"""Our own, for ``Pendant``. It is no part of the robot's network, so no cable cuts it."""

DRIVER_SCRIPT = 50002
"""The driver's port, where a robot asks for the External Control script."""
