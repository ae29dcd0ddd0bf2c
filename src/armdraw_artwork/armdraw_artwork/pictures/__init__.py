"""Photographs and scans: from pixels to strokes that fit a budget of time.

``raster`` opens the file. A scan goes to ``scan``, and a photograph to ``shading`` and
``contours``. ``reader`` chooses between them, and ``budget`` chooses the detail.

Inside this package a line is an array of complex numbers, column + 1j * row, in pixels.
"""
