"""Choose a ROS domain in which a simulation cannot reach a robot or another simulation."""

import contextlib
import os
import socket
from collections.abc import Iterator
from pathlib import Path

from armdraw_common.errors import Refusal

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


@contextlib.contextmanager
def spare_domain() -> Iterator[int]:
    """Set the environment to a loopback domain that nothing else uses, for a time."""
    for domain in range(30, 80):
        if not has_participants(domain) and (reservation := reserve(f"test-{domain}")):
            break
    else:
        raise Refusal("Every ROS domain from 30 to 79 is in use. Stop some of their nodes.")
    changes = {"ROS_DOMAIN_ID": str(domain), "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
    before = {name: os.environ[name] for name in changes if name in os.environ}
    os.environ.update(changes)
    try:
        yield domain
    finally:
        reservation.close()
        for name in changes:
            os.environ.pop(name, None)
        os.environ.update(before)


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
    from armdraw_bringup.nodes.probe import find_occupant  # ROS is slow to import.

    return find_occupant(domain, attach, namespace)
