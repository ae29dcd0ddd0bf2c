"""A simulated run's true sheet, as a scanner would see it."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from armdraw_common.errors import Refusal
from armdraw_core.pen_path import INK_HEIGHT
from armdraw_inspection.run_poses import link_poses, target_of
from armdraw_metrics.measuring.lines import Lines
from armdraw_metrics.recording.contact_log import FORCE
from armdraw_metrics.storage import inputs
from armdraw_metrics.storage.run import Run
from armdraw_plant.description import with_origin_errors, with_true_pen_and_paper
from armdraw_plant.plant_settings import SHIPPED, load_plant_settings

DPI = 300
BORDER = 60
"""So many pixels of the scanner's lid show round the sheet."""

LINE_WIDTH = 0.0005
LID, PAPER, INK = 50, 250, 25

MOST_PIXELS = 40e6
MOST_ROWS = 300_000


def true_ink(run: Run) -> Lines:
    """Return the ink on the plant's true paper, from its true pen and geometry."""
    if not target_of(run).has_plant:
        raise Refusal(f"{run.folder} is no simulated run, so only its real sheet can be scanned.")
    plant = inputs.copy_of(run.folder, "plant") or run.summary.get("plant") or "ideal"
    if not (isinstance(plant, Path) or plant in SHIPPED):
        raise Refusal(f"{run.folder} has no copy of its plant file. Draw it again.")
    settings = load_plant_settings(plant)
    urdf = with_true_pen_and_paper(run.urdf, settings)
    # The run's model has the joints' errors from the plant, unless they were kept from it.
    calibrated = (run.folder / inputs.FOLDER / inputs.NAMED_FILES["calibration"]).exists()
    if settings.origin_errors_hidden or calibrated:
        urdf = with_origin_errors(urdf, settings)
    touching = run.flags("pen_down")
    rows = np.arange(0, len(touching), 1 + len(touching) // MOST_ROWS)
    tips = link_poses(run, urdf, "pen_tip", rows)[:, :3, 3]
    # A sheet that pushes back has told the logger of the true contact.
    by_height = FORCE not in run.trace and 2 in run.arm.task_rows
    return Lines.from_samples(tips[:, :2], tips[:, 2] < INK_HEIGHT if by_height else touching[rows])


def write_scan(run: Run, file: Path) -> None:
    """Write a grey PNG of the true sheet on a dark lid. A very large sheet gets fewer dpi."""
    size = np.array(run.paper_size)
    dpi = min(DPI, int(0.0254 * np.sqrt(MOST_PIXELS / size.prod())))
    pixels, fine = np.rint(size / 0.0254 * dpi).astype(int), 3  # Pillow draws only whole pixels.
    sheet = Image.new("L", tuple(fine * pixels), PAPER)
    pen, radius = ImageDraw.Draw(sheet), LINE_WIDTH / 2 / 0.0254 * dpi * fine
    for line in true_ink(run).simplified(5e-6).split():
        points = ((0.5 + line * (1, -1) / size) * sheet.size).tolist()
        pen.line(points, INK, round(2 * radius))
        for point in points:
            pen.circle(point, radius - 0.5, INK)
    page = Image.new("L", tuple(pixels + 2 * BORDER), LID)
    page.paste(sheet.reduce(fine), (BORDER, BORDER))
    page.save(file, "PNG", dpi=(dpi, dpi), compress_level=3)
