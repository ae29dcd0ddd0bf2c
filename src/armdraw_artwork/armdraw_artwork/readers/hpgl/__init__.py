"""A reader of HP-GL and HP-GL/2, the languages of pen plotters and vinyl cutters.

``syntax`` splits a file into commands, ``frame`` keeps track of their coordinates, and ``reader``
obeys them as a plotter would. Lengths are in plotter units, 40 to the mm.
"""
