"""An SVG reader for pens: the lines that a browser shows, at their true size.

``document`` parses the XML within the limits, ``cascade`` applies the style sheets, ``builder``
walks the tree into a ``scene`` of curves, and ``tracing`` turns that into polylines. ``reader``
runs them in turn. Points are complex numbers, x + iy with y down the page, until ``reader``.
"""
