"""Choose a ROS domain in which a simulation cannot reach a robot or another simulation."""

import os
import socket
from pathlib import Path

from armdraw_bringup.processes import NodeSpec, Processes
from armdraw_common.errors import Refusal, RunFailure

DOMAINS = range(102)
"""The domains whose ports lie clear of Linux's ephemeral range."""


def has_participants(domain: int) -> bool:
    """Tell whether any process on this computer holds one of a domain's DDS ports."""
    ports = range(7400 + 250 * domain, 7650 + 250 * domain)
    sockets = Path("/proc/net/udp").read_text().splitlines()[1:]
    return any(int(line.split()[1].split(":")[1], 16) in ports for line in sockets)


def reserve(name: str) -> socket.socket | None:
    """Take a name until the returned socket closes or the process ends. None if it is taken."""
    reservation = socket.socket(socket.AF_UNIX)
    try:
        reservation.bind(f"\0armdraw-{name}")
    except OSError:
        reservation.close()
        return None
    return reservation


def given_domain() -> int | None:
    """Read ``ROS_DOMAIN_ID``."""
    text = os.environ.get("ROS_DOMAIN_ID", "").strip()
    if text and not (text.isdecimal() and int(text) <= 232):
        raise Refusal(f"ROS_DOMAIN_ID is {text!r}. Set it to a number from 0 to 232, or unset it.")
    return int(text) if text else None


def claim_domain(attach: bool, simulated: bool, namespace: str = "") -> socket.socket:
    """Set the environment for a new graph, and keep other graphs off its domain.

    Args:
        attach: The graph is to use a driver that is running already.
        simulated: Discovery stays on this computer, and an unset domain may be any free one.
        namespace: The graph's. Graphs in other namespaces may share its domain.

    Returns:
        The reservation, to be held for as long as the graph runs.
    """
    given = given_domain()
    if simulated:
        os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
        for way_out in ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER"):
            os.environ.pop(way_out, None)
    candidates = DOMAINS if simulated and given is None else [given or 0]
    for domain in candidates:
        reservation = reserve(f"{'client' if attach else 'arm'}-{domain}{namespace}"[:80])
        occupant: str | None = "another armdraw graph"
        if reservation:
            occupant = _occupant(domain, attach, simulated, namespace)
        if reservation and not occupant:
            os.environ["ROS_DOMAIN_ID"] = str(domain)
            if domain and given is None:
                print(f"The default ROS domain is in use. Using ROS_DOMAIN_ID={domain}.")
            return reservation
        if reservation:
            reservation.close()
    raise Refusal(
        f"ROS domain {domain} already has {occupant}. Stop it, or set ROS_DOMAIN_ID to another "
        "number. To draw with a robot's running driver, use --target robot with no --robot-ip."
    )


def _occupant(domain: int, attach: bool, simulated: bool, namespace: str) -> str | None:
    if simulated and not has_participants(domain):
        return None
    # In a process of its own, so that this one can still be copied for the nodes.
    arguments = (str(domain), "attach" if attach else "own", namespace)
    with Processes([NodeSpec("probe", "armdraw_bringup.nodes.probe", arguments=arguments)]) as ran:
        (probe := ran.running["probe"]).wait()
        if probe.status not in (0, 2):
            raise RunFailure(f"ROS domain {domain} could not be searched. {probe.last_words(20)}")
        return ran.refusal() or None
