"""Plane geometry that any source of lines may use: curves, areas, dashes and hatching.

Points are complex numbers, x + iy, in any one unit.
"""
