"""From a pen path to joint commands: the plan's check and the three Cartesian schemes."""
