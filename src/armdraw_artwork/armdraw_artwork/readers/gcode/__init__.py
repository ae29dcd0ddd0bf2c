"""A G-code reader for what plotter, laser and CAM tools write.

``words`` splits the lines, ``machine`` follows them as a controller would and records its moves,
``marking`` works out which moves leave a mark, and ``reader`` makes strokes of those.
"""
