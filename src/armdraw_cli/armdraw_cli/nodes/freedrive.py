"""The driver's freedrive, in which a person can push the arm about."""

import contextlib
import threading
from collections.abc import Iterator

from std_msgs.msg import Bool

from armdraw_cli.nodes.listener import Listener
from armdraw_common.errors import Refusal
from armdraw_core.robot_status import START_PROGRAM
from armdraw_ros import qos

CONTROLLER = "freedrive_mode_controller"

REPEAT = 0.25
"""How often the controller is told to go on, s. It ends freedrive after a second of silence."""

BY_PENDANT = "leave out --freedrive and use the pendant's button"


@contextlib.contextmanager
def freedrive(listener: Listener) -> Iterator[None]:
    """Keep the arm in freedrive. It needs a running program, and no other motion controller."""
    state = listener.survey()
    if state is None or CONTROLLER not in (state.controllers or {}):
        raise Refusal(f"This driver has no {CONTROLLER}. Update it, or {BY_PENDANT}.")
    if not state.program_running:
        raise Refusal(f"Freedrive needs a running program. {START_PROGRAM}")
    if not listener.switch(on=[CONTROLLER]):
        raise Refusal(f"{CONTROLLER} could not be activated. Run armdraw doctor, or {BY_PENDANT}.")
    enable = listener.node.create_publisher(Bool, f"{CONTROLLER}/enable_freedrive_mode", qos.NEWEST)
    done = threading.Event()

    def repeat() -> None:
        while not done.wait(REPEAT):
            enable.publish(Bool(data=True))

    repeating = threading.Thread(target=repeat, daemon=True)
    repeating.start()
    try:
        yield
    finally:
        done.set()
        repeating.join()
        enable.publish(Bool(data=False))
        listener.switch(off=[CONTROLLER])
