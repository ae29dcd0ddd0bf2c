"""Scans and photographs of drawn sheets, made by Matplotlib and SciPy with no code of armdraw's."""

import io

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image
from scipy import ndimage
from scipy.spatial.transform import Rotation


def drawn_sheet(strokes, size, dpi, pen=0.5, colours=("#202030",)):
    """The sheet alone. Strokes and size are in metres, and the pen's width in millimetres."""
    pixels = np.rint(np.array(size) / 0.0254 * dpi)
    figure = Figure((pixels + 0.01) / dpi, dpi, facecolor="#f6f4ee")
    axes = figure.add_axes((0, 0, *(pixels / (pixels + 0.01))))
    axes.set(xlim=(-size[0] / 2, size[0] / 2), ylim=(-size[1] / 2, size[1] / 2))
    axes.axis("off")
    for number, stroke in enumerate(strokes):
        stroke = np.vstack([stroke, stroke[-1] + 1e-6])
        style = {"solid_capstyle": "round", "solid_joinstyle": "round", "snap": False}
        axes.plot(*stroke.T, lw=pen / 25.4 * 72, color=colours[number % len(colours)], **style)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return Image.fromarray(np.asarray(canvas.buffer_rgba())[..., :3])


def scan(sheet, border=0, lid=40, skew=0.0, seed=0):
    """The sheet on a scanner's lid, with a border in pixels, and skewed by some degrees."""
    page = Image.new("RGB", (sheet.width + 2 * border, sheet.height + 2 * border), (lid,) * 3)
    if lid > 200:  # The sheet casts a thin shadow.
        page.paste(
            (170,) * 3, (border, border, border + sheet.width + 3, border + sheet.height + 3)
        )
    page.paste(sheet, (border, border))
    page = page.rotate(skew, Image.Resampling.BICUBIC, fillcolor=(lid,) * 3)
    return _exposed(np.asarray(page, np.float32), 0.6, 2, np.random.default_rng(seed))


def photograph(sheet, size, pixels, tilt=(15, -10), turn=8, lens=-0.04, shadow=0.35, seed=0):
    """The sheet on a wooden table, through a pinhole camera and a lens, as a JPEG. Degrees."""
    random = np.random.default_rng(seed)
    width, height = pixels
    half = np.hypot(width, height) / 2
    rotation = Rotation.from_euler("zxy", [turn, *tilt], degrees=True).as_matrix()
    corners = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]]) * size / 2 @ rotation[:, :2].T
    distance = (
        np.abs(corners[:, :2]) * 1.3 * half / (0.44 * np.array(pixels)) - corners[:, 2:]
    ).max()
    to_table = np.linalg.inv(np.column_stack([rotation[:, :2], [0, 0, distance]])).astype(
        np.float32
    )
    u = (np.arange(width, dtype=np.float32) + 0.5 - 0.505 * width)[None] / np.float32(half)
    v = (np.arange(height, dtype=np.float32) + 0.5 - 0.495 * height)[:, None] / np.float32(half)
    squared = u**2 + v**2
    straighten = 1 / (1 + np.float32(lens) * squared) / 1.3  # The division model of a lens.
    x, y, w = (a * u * straighten + b * v * straighten + c for a, b, c in to_table)
    x, y = x / w, y / w
    where = [(y / size[1] + 0.5) * sheet.height - 0.5, (x / size[0] + 0.5) * sheet.width - 0.5]
    where = np.array(where)
    on = ndimage.map_coordinates(
        np.ones(sheet.size[::-1], np.float32), where, order=1, mode="grid-constant"
    )
    wood = 1 + 0.15 * np.sin(900 * y + 5 * np.sin(30 * x)) * np.sin(170 * y)
    light = (1 - 0.25 * squared) * (0.85 + 0.12 * u)
    light *= 1 - shadow / 2 * (1 + np.tanh((x + 0.6 * y - 0.1 * size[0]) / 0.003))
    colours = [
        light
        * (
            ndimage.map_coordinates(np.asarray(band), where, np.float32, 1, "grid-constant")
            + (1 - on) * table * wood
        )
        for band, table in zip(sheet.split(), (140, 100, 65), strict=True)
    ]
    _exposed(np.dstack(colours), 0.9, 3, random).save(file := io.BytesIO(), "JPEG", quality=85)
    return Image.open(file)


def _exposed(light, blur, noise, random):
    light = ndimage.gaussian_filter(light, (blur, blur, 0))
    light += noise * random.standard_normal(light.shape, np.float32)
    return Image.fromarray(light.clip(0, 255).round().astype(np.uint8))
