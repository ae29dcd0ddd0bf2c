"""From shapes and files to strokes, and from strokes to a timed pen path.

``readers`` turns files into lines, with the help of ``geometry``. ``sources`` chooses the reader,
has ``layout`` place the lines on the paper and ``ordering`` sort them. ``planner`` then times them
with ``timing``.
"""
