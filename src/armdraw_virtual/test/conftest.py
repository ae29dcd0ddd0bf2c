"""A robot's ports are fixed, so the tests that use them take turns, even in a parallel run."""

import fcntl

import pytest


@pytest.fixture(scope="module", autouse=True)
def turn_at_the_ports(request, tmp_path_factory):
    """Hold a lock for the length of each module whose name ends in ``_ports``."""
    with (tmp_path_factory.getbasetemp().parent / "robot-ports.lock").open("w") as lock:
        if request.path.stem.endswith("_ports"):
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield
