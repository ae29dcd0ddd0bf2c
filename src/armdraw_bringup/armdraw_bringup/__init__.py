"""A run's settings, the graph's description, and the launching of that graph."""

__version__ = "0.1.0"
