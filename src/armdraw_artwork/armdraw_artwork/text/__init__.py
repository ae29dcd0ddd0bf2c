"""Words, set in Hershey's stroke fonts with accents added, or in the outlines of a font file.

A font sets one line of text. Its lines are arrays of x + iy in capital heights, with y up from the
baseline.
"""
