"""Find out whether URScript is the driver's External Control script, and where it connects."""

import ipaddress
import re
from typing import NamedTuple

from armdraw_common.errors import Refusal

REQUEST = b"request_program\n"
"""What a robot sends to the driver's script port, to be given the script."""

LAST_WORDS = b"NODE_CONTROL_LOOP_ENDS"
"""The script's closing comment. Nothing else marks its end."""

SOCKETS = ("trajectory_socket", "script_command_socket", "reverse_socket")
"""The script's connections to the driver, in the order in which it opens them."""

_OPENING = re.compile(r'\(\s*"([^"\n]*)",\s*(\d{1,5}),\s*"(\w+_socket)"')
_FLOOR = re.compile(r"== MODE_FORWARD and read_timeout < (\d+\.\d+):\s+read_timeout = \1\s+end")


class Address(NamedTuple):
    """Where the driver listens."""

    host: str
    port: int


def driver_addresses(script: bytes) -> dict[str, Address]:
    """Return the address of each of ``SOCKETS``, or refuse the script."""
    text = script.decode(errors="replace")
    found = {name: Address(host, int(port)) for host, port, name in _OPENING.findall(text)}
    if LAST_WORDS not in script or not found.keys() >= set(SOCKETS):
        first_line = text.strip().partition("\n")[0][:60]
        raise Refusal(
            f"The URScript {first_line!r} was not run. The virtual robot runs only the "
            "driver's External Control script. Use URSim for other scripts."
        )
    for host, port in found.values():
        if not (_is_loopback(host) and port < 2**16):
            raise Refusal(
                f"The script connects to {host!r}, port {port}, but the virtual robot stays on "
                "this computer. Start the driver with robot_ip:=127.0.0.1 and no reverse_ip."
            )
    return {name: found[name] for name in SOCKETS}


def queue_timeout(script: bytes) -> float:
    """Return the least time that a script waits for the driver while it plays queued points, s."""
    found = _FLOOR.search(script.decode(errors="replace"))
    return float(found[1]) if found else 0.0


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.IPv4Address(host).is_loopback
    except ValueError:
        return False
