"""From a joint reference to torque: the plugins, and trajectory following."""
