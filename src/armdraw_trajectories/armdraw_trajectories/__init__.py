"""From shapes and files to strokes, and from strokes to a timed pen path."""
