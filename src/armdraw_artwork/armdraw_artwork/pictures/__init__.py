"""Photographs and scans: from pixels to strokes that fit a budget of time.

``raster`` opens the file. ``reader`` picks the style, ``inks`` the pens and ``budget`` the detail.

- A scan goes to ``scan``.
- A whole photograph goes to ``photograph``, which uses ``contours`` and ``shading``.
- For a portrait, ``faces`` finds the sitters, ``cutting_out`` and ``framing`` isolate them, and
  ``sitting`` maps their features. ``portrait`` draws their ``likeness``, and tones as ``strands``.

Inside this package a line is an array of complex numbers, column + 1j * row, in pixels.
"""
