"""Fixtures for every package's tests."""

import os

import pytest


@pytest.fixture(scope="module")
def ros_domain():
    """A ROS domain on loopback that nothing else uses, set in the environment."""
    from armdraw_bringup.domain import has_participants, reserve

    for domain in range(30, 80):
        if not has_participants(domain) and (reservation := reserve(f"test-{domain}")):
            break
    else:
        pytest.fail("Every ROS domain from 30 to 79 is in use.")
    with reservation, pytest.MonkeyPatch.context() as patch:
        patch.setitem(os.environ, "ROS_DOMAIN_ID", str(domain))
        patch.setitem(os.environ, "ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")
        yield domain
