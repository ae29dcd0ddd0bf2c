"""Opening a PNG or JPEG file: upright, on white paper, and no larger than the work needs."""

import contextlib
import io
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from PIL import ExifTags, Image, ImageOps

from armdraw_artwork import limits
from armdraw_common.arrays import Array
from armdraw_common.errors import Refusal

LONGEST_SIDE = 2400
"""No step looks at more pixels than this along the picture's longer side."""


class Raster:
    """A picture's pixels.

    Attributes:
        shape: Its width and height once upright, in square pixels.
        pixels: The longer of those.
        dpi: How many of those the file states to the inch, or 0.
    """

    def __init__(self, data: bytes) -> None:
        with opened(data, ("PNG", "JPEG")) as image:
            self.dpi, stretch = _resolution(image)
            size = np.array(image.size) * stretch
            self.pixels = round(size.max())
            shrink = max(1, self.pixels // LONGEST_SIDE)
            image.draft(None, (image.width // shrink or 1, image.height // shrink or 1))
            is_turned = image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
            self.shape: Array = size[::-1] if is_turned else size
            self._image = on_paper(ImageOps.exif_transpose(image), "L")

    def brightness(self, side: int) -> Array:
        """Return the picture in grey, from 0 for black to 1, with ``side`` pixels the long way."""
        scale = side / self.shape.max()
        width, height = (max(2, round(scale * each)) for each in self.shape)
        return np.asarray(self._image.resize((width, height), Image.Resampling.BICUBIC)) / 255


def _resolution(image: Image.Image) -> tuple[float, Array]:
    """Return the finer of the two stated dpi, or 0, and a pixel's width and height in its steps."""
    stated = image.info.get("dpi")
    tags = image.getexif()
    # Pillow takes both from EXIF's resolution across, and gives no dpi for a bare ratio.
    both = [tags.get(tag) for tag in (ExifTags.Base.XResolution, ExifTags.Base.YResolution)]
    ratios: tuple[Any, ...] = (
        stated,
        image.info.get("aspect"),
        image.info.get("jfif_density"),
        both,
    )
    for across, down in (pair for pair in ratios if pair and all(pair)):
        if across != down and 0.1 < across / down < 10:
            stretch = max(across, down) / np.array([across, down], dtype=float)
            return float(stated[0] * stretch[0]) if stated else 0.0, stretch.astype(float)
    return float(stated[0]) if stated else 0.0, np.ones(2)


@contextlib.contextmanager
def opened(data: bytes, formats: tuple[str, ...]) -> Iterator[Image.Image]:
    """Give a picture to decode within the block. A damaged or huge one is refused."""
    try:
        # Pillow warns of damaged EXIF data, and of sizes that are over our limit anyway.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            image = Image.open(io.BytesIO(data), formats=formats)
            limits.PIXELS.check(image.width * image.height)
            yield image
    except Image.DecompressionBombError:
        limits.PIXELS.check(np.inf)
    except Image.UnidentifiedImageError:
        raise Refusal(
            f"It is not a {' or '.join(formats)} picture, whatever its name says. Export it as one."
        ) from None
    except Refusal:
        raise
    except (OSError, SyntaxError, ValueError) as error:
        raise Refusal(f"The picture is damaged ({error}). Copy or export it again.") from None


def on_paper(image: Image.Image, mode: str) -> Image.Image:
    """Return the image in the 8-bit mode L or RGB, with white wherever it is transparent."""
    if image.mode.startswith("I"):  # Pillow would clip 16 bits to 8, not scale them.
        values = np.asarray(image)
        is_clear = values == image.info.get("transparency", -1)
        return Image.fromarray(np.where(is_clear, 255, values >> 8).astype(np.uint8)).convert(mode)
    if not image.has_transparency_data:
        return image.convert(mode)
    coloured = image.convert("RGBA")
    paper = Image.new(mode, image.size, "white")
    return Image.composite(coloured.convert(mode), paper, coloured.getchannel("A"))
