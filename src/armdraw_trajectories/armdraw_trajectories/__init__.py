"""From a drawing to a timed pen path, and the job that sees it drawn.

``sources`` gets the drawing from ``armdraw_artwork``, and ``planner`` times it with ``timing``.
"""
