"""From shapes, words, files and pictures to ordered strokes on a sheet. No robots, no ROS.

``sources`` takes a name to ``shapes``, ``text``, ``readers`` or ``pictures``, which give an
``Artwork`` with the help of ``geometry``. ``layout`` places it, and ``ordering`` sorts it into a
``Drawing``.
"""
