"""Joining strokes, and finding the order in which the pen travels least."""
