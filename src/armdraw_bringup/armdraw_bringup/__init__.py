"""A run's settings, the graph's description, and the launching of that graph."""

from armdraw_model.moved import forward_moved_modules

__version__ = "0.1.0"

forward_moved_modules()
