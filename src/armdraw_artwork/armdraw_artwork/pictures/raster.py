"""Opening a PNG or JPEG file: upright, on white paper, and no larger than the work needs."""

import io
import warnings

import numpy as np
from PIL import Image, ImageOps

from armdraw_artwork import limits
from armdraw_common.arrays import Array
from armdraw_common.errors import Refusal

LONGEST_SIDE = 2400
"""No step looks at more pixels than this along the picture's longer side."""


class Raster:
    """A picture's pixels.

    Attributes:
        pixels: How many the file has along its longer side.
        dpi: The resolution that the file states, or 0.
    """

    def __init__(self, data: bytes) -> None:
        try:
            # Pillow warns of damaged EXIF data, and of sizes that are over our limit anyway.
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                image: Image.Image = Image.open(io.BytesIO(data), formats=["PNG", "JPEG"])
                limits.PIXELS.check(image.width * image.height)
                self.pixels, self.dpi = max(image.size), float(image.info.get("dpi", [0])[0])
                shrink = max(1, self.pixels // LONGEST_SIDE)
                image.draft(None, (image.width // shrink or 1, image.height // shrink or 1))
                self._image = _on_paper(ImageOps.exif_transpose(image))
        except Image.DecompressionBombError:
            limits.PIXELS.check(np.inf)
        except Image.UnidentifiedImageError:
            raise Refusal(
                "It is not a PNG or JPEG picture, whatever its name says. Export it as one."
            ) from None
        except (OSError, SyntaxError, ValueError) as error:
            raise Refusal(f"The picture is damaged ({error}). Copy or export it again.") from None

    @property
    def shape(self) -> tuple[int, int]:
        """Its width and height once upright, in any one unit."""
        return self._image.size

    def brightness(self, side: int) -> Array:
        """Return the picture in grey, from 0 for black to 1, with ``side`` pixels the long way."""
        scale = side / max(self._image.size)
        width, height = (max(2, round(scale * each)) for each in self._image.size)
        return np.asarray(self._image.resize((width, height), Image.Resampling.BICUBIC)) / 255


def _on_paper(image: Image.Image) -> Image.Image:
    """Return the image in 8-bit grey, with white wherever it is transparent."""
    if image.mode.startswith("I"):  # Pillow would clip 16 bits to 8, not scale them.
        values = np.asarray(image)
        is_clear = values == image.info.get("transparency", -1)
        return Image.fromarray(np.where(is_clear, 255, values >> 8).astype(np.uint8))
    if not image.has_transparency_data:
        return image.convert("L")
    grey, alpha = image.convert("RGBA").convert("LA").split()
    return Image.composite(grey, Image.new("L", image.size, 255), alpha)
