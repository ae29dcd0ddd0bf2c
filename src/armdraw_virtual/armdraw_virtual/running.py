"""Run a virtual robot in real time, with its pendant on the terminal's keys."""

import contextlib
import os
import select
import signal
import termios
import time
import tty
from collections.abc import Iterator
from functools import partial

from armdraw_model import load_cell
from armdraw_plant.plant_settings import load_plant_settings
from armdraw_plant.rehearsal import parse_start
from armdraw_virtual import ports
from armdraw_virtual.buttons import KEYS, Keyboard
from armdraw_virtual.control_box import ControlBox
from armdraw_virtual.server import Server


def run(
    robot: str, plant: str, start: str, cell: str, play: bool, timeout: float, script_port: int
) -> None:
    """Serve until SIGTERM or Ctrl-C. The arguments are the command's options."""
    say = partial(print, flush=True)
    loaded = load_cell(cell or None, robot or None)
    arm = loaded.arm
    box = ControlBox(loaded, load_plant_settings(plant), parse_start(start, arm), timeout, say)
    signals: list[int] = []
    signal.signal(signal.SIGTERM, lambda number, _: signals.append(number))
    with contextlib.closing(Server(box, play, script_port)) as server, _keys() as terminal:
        version = ".".join(map(str, box.identity.version[:3]))
        say(f"The virtual {arm.name} listens on {ports.HOST}, as software {version}.")
        if terminal:
            say(KEYS)
        keyboard, period, began = Keyboard(box), box.motion.period, time.monotonic()
        while not signals:
            # Cycles keep to one grid of times. Those that a busy computer misses are skipped.
            server.cycle((time.monotonic() - began) // period * period)
            wait = period - (time.monotonic() - began) % period
            while select.select(terminal, [], [], wait)[0]:
                typed = os.read(0, 64).decode(errors="replace")
                if not typed:
                    return  # The terminal has closed.
                if not typed.startswith("\x1b"):  # An arrow key sends letters after this.
                    for key in typed:
                        keyboard.press(key)
                wait = period - (time.monotonic() - began) % period


@contextlib.contextmanager
def _keys() -> Iterator[list[int]]:
    """Yield the files that give keys as they are pressed: the terminal, if it is ours."""
    try:
        ours = os.tcgetpgrp(0) == os.getpgrp() and os.isatty(1)
    except OSError:
        ours = False
    if not ours:
        yield []
        return
    before = termios.tcgetattr(0)
    tty.setcbreak(0)
    try:
        yield [0]
    finally:
        with contextlib.suppress(termios.error):
            termios.tcsetattr(0, termios.TCSAFLUSH, before)
