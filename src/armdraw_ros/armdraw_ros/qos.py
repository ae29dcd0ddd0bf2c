"""Quality of service. Subscribing volatile and publishing reliable suits the driver on any DDS."""

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
"""The last message, for late joiners too."""

EVERY = QoSProfile(depth=2000)
"""Every message, even for a reader that is some seconds behind."""

NEWEST = QoSProfile(depth=1)
"""Only the newest message."""

UNRELIABLE = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
"""How the driver's controllers read their commands."""

RECENT = QoSProfile(depth=50)
"""About the last second of a topic that several nodes share."""

LATCHED_CHANGES = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)
"""For reading a latched topic on which even a brief change matters."""

EVERY_OF_ANY = QoSProfile(depth=2000, reliability=ReliabilityPolicy.BEST_EFFORT)
"""As ``EVERY``, from a sensor whose publisher may not be reliable."""

FRESH_OF_ANY = QoSProfile(depth=16, reliability=ReliabilityPolicy.BEST_EFFORT)
"""A short burst from such a sensor. A reader that is further behind skips to the newest."""
