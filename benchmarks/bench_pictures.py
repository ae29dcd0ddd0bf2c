"""How well `--style shade` renders tone, and keeps its budget, on scikit-image's photographs."""

import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from rows import Row
from scipy import ndimage
from skimage import data

from armdraw_model import load_cell
from armdraw_model.arrays import Array
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.planner import plan_path
from armdraw_trajectories.sources import load_drawing

NAMES = ("astronaut", "camera", "chelsea", "coffee", "rocket")
OPTIONS = DrawingOptions(style="shade", size=150, minutes=10, speed=100)
PIXELS_PER_MM, BLUR_MM = 10, 2


def measure() -> list[Row]:
    """A row for each photograph."""
    cell, rows = load_cell(), []
    for name in NAMES:
        photograph = Image.fromarray(getattr(data, name)())
        with tempfile.TemporaryDirectory() as folder:
            photograph.save(file := Path(folder) / "photograph.png")
            start = time.process_time()
            drawing = load_drawing(str(file), OPTIONS, cell.paper_size, cell)
            seconds = time.process_time() - start
        minutes = float(np.ptp(plan_path(drawing, OPTIONS, cell).stroke_times)) / 60
        likeness = correlation(photograph, drawing.strokes)
        ours = (
            f"correlation {likeness:.3f}, {minutes:.2f} minutes, {len(drawing.strokes)} strokes, "
            f"{drawing.pen_down_length:.1f} m, chosen in {seconds:.1f} s"
        )
        met = likeness >= 0.95 and 9.5 <= minutes <= 10
        rows.append(Row(f"shading {name}", ours, "", "0.95, in 9.5 to 10 minutes", met))
    return rows


def correlation(photograph: Image.Image, strokes: list[Array]) -> float:
    """Compare a photograph that is 150 mm long with the ink of a 0.5 mm pen, both blurred."""
    size = np.round(np.array(photograph.size) * 150 * PIXELS_PER_MM / max(photograph.size))
    sheet = Image.new("L", (int(size[0]), int(size[1])), 255)
    for stroke in strokes:
        points = stroke * (1000, -1000) * PIXELS_PER_MM + size / 2
        ImageDraw.Draw(sheet).line(points.ravel().tolist(), fill=0, width=PIXELS_PER_MM // 2)
    both = (photograph.convert("L").resize(sheet.size), sheet)
    blurred = [
        ndimage.gaussian_filter(np.asarray(each.reduce(5), float), BLUR_MM * PIXELS_PER_MM / 5)
        for each in both
    ]
    return float(np.corrcoef(blurred[0].ravel(), blurred[1].ravel())[0, 1])


if __name__ == "__main__":
    print(*measure(), sep="\n")
