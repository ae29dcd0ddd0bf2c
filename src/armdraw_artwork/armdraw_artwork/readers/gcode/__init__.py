"""A G-code reader for what plotter, laser, slicer and CAM tools write.

``words`` splits the lines. ``machine`` follows them as a controller would, and records its moves
and, in ``signals``, all else that may work a pen. ``readings`` lists what those may mean.
``reader`` holds the rule that chooses one meaning, and makes strokes of it.
"""
