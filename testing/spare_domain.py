"""A ROS domain of its own for a test or a benchmark."""

import contextlib
import os
from unittest import mock

from armdraw_bringup.domain import has_participants, reserve


@contextlib.contextmanager
def spare_domain():
    """Set the environment to a loopback domain that nothing else uses, for a time."""
    for domain in range(30, 80):
        if not has_participants(domain) and (reservation := reserve(f"test-{domain}")):
            changes = {"ROS_DOMAIN_ID": str(domain), "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
            with reservation, mock.patch.dict(os.environ, changes):
                yield domain
            return
    raise RuntimeError("Every ROS domain from 30 to 79 is in use. Stop some of their nodes.")
