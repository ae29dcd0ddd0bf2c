"""Opening a picture's file, upright and on white paper, and looking at parts of it."""

import contextlib
import io
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import cv2
import numpy as np
import pi_heif
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageCms, ImageOps

from armdraw_artwork import limits
from armdraw_artwork.geometry.plane import Points
from armdraw_common.arrays import Array
from armdraw_common.errors import Refusal

Pixels = NDArray[np.uint8]
Place = TypeVar("Place", complex, Points)

LONGEST_SIDE = 2400
"""No step looks at more pixels than this along the picture's longer side."""

pi_heif.register_heif_opener()
cv2.setNumThreads(0)  # A process that has other threads cannot fork its nodes.


@dataclass(frozen=True)
class View:
    """A grid of pixels that is laid over an image, at any scale and angle.

    Attributes:
        corner: Where its first pixel's centre lies on the image.
        step: From one of its columns to the next.
        size: Its width and height, in its own pixels.
    """

    corner: complex
    step: complex
    size: tuple[int, int]

    @classmethod
    def about(cls, centre: complex, step: complex, size: tuple[int, int]) -> "View":
        return cls(centre - step * complex(size[0] - 1, size[1] - 1) / 2, step, size)

    def at(self, pixel: Place) -> Place:
        """Return where one of its pixels lies on the image."""
        return self.corner + self.step * pixel

    def of(self, image: NDArray[Any]) -> NDArray[Any]:
        """Sample an image, with no smoothing. Beyond its edge, its last pixels go on."""
        (x, y), corner = (self.step.real, self.step.imag), self.corner
        matrix = np.array([[x, -y, corner.real], [y, x, corner.imag]])
        flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(image, matrix, self.size, None, flags, cv2.BORDER_REPLICATE)


class Raster:
    """A picture's pixels.

    Attributes:
        shape: Its width and height once upright, in square pixels. Views are laid over those.
        pixels: The longer of those.
        dpi: How many of those the file states to the inch, or 0.
    """

    def __init__(self, data: bytes) -> None:
        with opened(data, ("PNG", "JPEG", "HEIF", "WEBP")) as image:
            self.dpi, stretch = _resolution(image)
            size = np.array(image.size) * stretch
            self.pixels = round(size.max())
            shrink = max(1, self.pixels // LONGEST_SIDE)
            image.draft(None, (image.width // shrink or 1, image.height // shrink or 1))
            is_turned = image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
            self.shape: Array = size[::-1] if is_turned else size
            self._to_srgb = _colour_transform(image.info.get("icc_profile"))
            self._halvings = [on_paper(ImageOps.exif_transpose(image), "RGB")]
        while min(self._halvings[-1].size) > 64:
            self._halvings.append(self._halvings[-1].reduce(2))

    def whole(self, side: int) -> View:
        """Return the view of all of it that has ``side`` pixels the long way."""
        step = float(self.shape.max() / side)
        width, height = (max(2, round(each / step)) for each in self.shape)
        return View.about(complex(*self.shape - 1) / 2, step, (width, height))

    def covers(self, view: View) -> NDArray[np.bool_]:
        """Return which of a view's pixels lie on the picture."""
        places = view.at(np.arange(view.size[0]) + 1j * np.arange(view.size[1])[:, None])
        offset = places - complex(*self.shape - 1) / 2
        return (np.abs(offset.real) < self.shape[0] / 2) & (np.abs(offset.imag) < self.shape[1] / 2)

    def colours(self, view: View) -> Pixels:
        """Return a view's red, green and blue, in sRGB."""
        width, height = view.size
        corners = view.at(np.array([0, width, 1j * height, width + 1j * height]) - 0.5 - 0.5j)
        edges = np.column_stack([corners.real, corners.imag]) + 0.5
        low = edges.min(axis=0).clip(0, self.shape - 1)
        high = edges.max(axis=0).clip(low + 1, self.shape)
        # The part that is seen is first brought to the view's scale, and then only turned.
        size = np.maximum(np.round((high - low) / abs(view.step)), 1).astype(int)
        fine = [each for each in self._halvings if each.width * abs(view.step) > 2 * self.shape[0]]
        image = fine[-1] if fine else self._halvings[0]
        box = np.array([low, high]) / self.shape * image.size
        part = image.resize(size.tolist(), Image.Resampling.BICUBIC, tuple(box.ravel()))
        if self._to_srgb:
            part = self._to_srgb.apply(part)
        corner = (view.corner + 0.5 + 0.5j - complex(*low)) / abs(view.step) - 0.5 - 0.5j
        return View(corner, view.step / abs(view.step), view.size).of(np.asarray(part))

    def grey(self, view: View) -> Pixels:
        return np.asarray(cv2.cvtColor(self.colours(view), cv2.COLOR_RGB2GRAY), dtype=np.uint8)

    def brightness(self, side: int) -> Array:
        """Return the picture in grey, from 0 for black to 1, with ``side`` pixels the long way."""
        return self.grey(self.whole(side)) / 255


def _colour_transform(profile: bytes | None) -> ImageCms.ImageCmsTransform | None:
    """Return the way to sRGB from an RGB profile, such as a phone's Display P3."""
    try:
        own = ImageCms.ImageCmsProfile(io.BytesIO(profile or b""))
        return ImageCms.buildTransform(own, ImageCms.createProfile("sRGB"), "RGB", "RGB")
    except (OSError, ImageCms.PyCMSError):  # It has none, or one for grey or for print.
        return None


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
        kinds = f"{', '.join(formats[:-1])} or {formats[-1]}"
        raise Refusal(
            f"It is not a {kinds} picture, whatever its name says. Export it as one."
        ) from None
    except Refusal:
        raise
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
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
