"""What every node of the graph shares: names, QoS, conversions and a life cycle."""

from armdraw_model.moved import forward_moved_modules

forward_moved_modules()
