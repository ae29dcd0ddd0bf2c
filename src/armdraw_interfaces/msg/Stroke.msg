# One line, drawn without lifting the pen. A single point is a dot.
float64[] x  # m, to the reader's right
float64[] y  # m, up the page
string pen   # The drawing pauses for a change of pen where this name changes.
