"""A file to draw, held in memory, whether it came from the disk or from a browser."""

import functools
import pkgutil
from dataclasses import replace

import numpy as np

from armdraw_artwork.artwork import Artwork, PaperSize, Picture, Reader
from armdraw_artwork.formats import format_of
from armdraw_artwork.layout import placing
from armdraw_artwork.options import ArtworkOptions
from armdraw_common import progress
from armdraw_common.errors import Refusal

_OF_THE_CAPTION = {"caption", "caption_place", "caption_height", "font"}


class SourceFile:
    """A file's bytes. Its ``name`` gives their format, and is what messages call it."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name, self.format, self._data = name, format_of(name), data
        self._last: tuple[Picture, ArtworkOptions, PaperSize] | None = None

    def read(self, options: ArtworkOptions, paper_size: PaperSize) -> Artwork | Picture:
        """Return its lines, or raise ``Refusal``. A picture is not read again for a new caption."""
        read: Reader = pkgutil.resolve_name(f"{__package__}.{self.format.reader}")
        try:
            with progress.stage("Reading the file"):
                if picture := self._kept_picture(options, paper_size):
                    return picture
                lines = read(self._data, options, paper_size)
                if isinstance(lines, Picture):
                    lines = replace(lines, at_detail=functools.lru_cache(16)(lines.at_detail))
                    self._last = lines, options, paper_size
                return lines
        except Refusal as refusal:
            raise Refusal(f"{self.name}: {refusal}") from None

    def _kept_picture(self, options: ArtworkOptions, paper_size: PaperSize) -> Picture | None:
        """Return the last picture if only its caption differs, and leaves it the same size."""
        if not self._last:
            return None
        picture, before, its_paper = self._last
        old, new = (each.model_dump(exclude=_OF_THE_CAPTION) for each in (before, options))
        if (old, its_paper) != (new, paper_size):
            return None
        points = np.concatenate(picture.at_detail(1.0).strokes)
        scales = {placing.scale_for(points, each, paper_size) for each in (before, options)}
        return picture if len(scales) == 1 else None
