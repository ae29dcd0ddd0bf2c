"""Fonts for ``text``: Hershey's stroke fonts with accents added, and the outlines in a font file.

A font sets one line of text. Its lines are arrays of x + iy in capital heights, with y up from the
baseline.
"""
