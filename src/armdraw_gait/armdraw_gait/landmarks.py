"""The leg's landmarks in the lab's axes: markers as they are, or worked out from others."""

import numpy as np

from armdraw_common.errors import Refusal
from armdraw_gait.marker_names import OTHER_SIDE, SHANK_NAMES
from armdraw_gait.markers import Markers
from armdraw_gait.options import GaitOptions
from armdraw_gait.sampling import fill_gaps
from armdraw_model.arrays import Array

REQUIRED = ("knee", "ankle", "mt5", "hip")
DRAWN_ONLY = ("heel", "toe")
CARRIED = ("knee", "ankle")
"""The landmarks that a static trial may supply."""


class Landmarks:
    """Finds one leg's landmarks in a file of markers, over the frames that the options ask for.

    Attributes:
        time: (n,) s.
        points: (n, 3) m by landmark. Only DRAWN_ONLY ones and the first and last frames have NaN.
        notices: How a landmark was found, where that was not simply by its name, and its gaps.
        side: right or left, or "" if neither the options nor the markers' names tell.
    """

    def __init__(self, markers: Markers, static: Markers | None, options: GaitOptions) -> None:
        self._markers, self._static, self._options = markers, static, options
        self._side = options.side or _only_side(markers)
        time, margin = markers.time, 0.01 * (markers.time[1] - markers.time[0])
        self._frames = (time > options.start - margin) & (time < options.end + margin)
        self.time = time[self._frames]
        if len(self.time) < 2:
            raise Refusal(
                f"{markers.path} runs from {time[0]:g} s to {time[-1]:g} s. "
                "Give --from and --to within that."
            )
        sided = any(
            markers.usual(landmark, "right") != markers.usual(landmark, "left")
            for landmark in REQUIRED
            if landmark not in options.markers
        )
        self.side = self._side if options.side or sided else ""
        self.notices: list[str] = []
        self.points: dict[str, Array] = {}
        for landmark in REQUIRED:
            self.points[landmark] = self._locate(landmark)
        if static and all(self._names(markers, landmark) for landmark in CARRIED):
            self.notices.append(f"{static.path.name} is not used: the walk has the knee and ankle.")
        for landmark in DRAWN_ONLY:
            if names := self._names(markers, landmark):
                self.points[landmark] = _midpoint(markers, names)[self._frames]
            elif landmark in options.markers:
                raise self._missing(landmark)

    def _locate(self, landmark: str) -> Array:
        if landmark == "hip" and self._options.hip_offset:
            return self._hip_from_pelvis()
        if names := self._names(self._markers, landmark):
            if [name.lower() for name in names] != [landmark]:
                self.notices.append(f"The {landmark} is {_describe(names)}.")
            return np.mean([self._filled(name) for name in names], axis=0)
        if self._static and landmark in CARRIED and (names := self._names(self._static, landmark)):
            return self._carried(self._static, landmark, names)
        if landmark == "hip" and landmark not in self._options.markers:
            return self._hip_from_pelvis()
        raise self._missing(landmark)

    def _names(self, markers: Markers, landmark: str) -> list[str]:
        given = self._options.markers.get(landmark)
        return markers.named(given) if given else markers.usual(landmark, self._side)

    def _filled(self, name: str) -> Array:
        position = self._markers.position(name)[self._frames]
        what = f"The marker {name} of {self._markers.path.name}"
        filled, notices = fill_gaps(self.time, position, what, self._options.max_gap)
        if f"{name}#2" in self._markers.names:
            notices.append(f"Several markers are named {name}. The second is {name}#2, and unused.")
        self.notices += [notice for notice in notices if notice not in self.notices]
        return filled

    def _carried(self, static: Markers, landmark: str, names: list[str]) -> Array:
        """Move a point of the static trial with the markers on the shank."""
        given = self._options.cluster
        usual = filter(self._markers.named, static.on_segment(SHANK_NAMES, self._side))
        cluster = static.named(given) if given else list(usual)
        moving = self._markers.named("+".join(cluster))
        if len(set(moving)) < 3:
            raise Refusal(
                f"The {landmark} is only in {static.path}. To carry it over, name three markers on "
                "the shank that both files have: --cluster A+B+C."
            )
        positions = [*map(static.position, cluster), _midpoint(static, names)]
        standing = np.stack(positions, axis=1)
        standing = standing[~np.isnan(standing).any(axis=(1, 2))]
        if not len(standing):
            raise Refusal(
                f"{static.path} never shows {', '.join(cluster + names)} at once. Record it again."
            )
        self.notices.append(
            f"The {landmark} is {_describe(names)} in the static trial, "
            f"carried by {', '.join(moving)}."
        )
        mean = standing.mean(axis=0)
        return carry(mean[-1], mean[:-1], np.stack([self._filled(name) for name in moving], 1))

    def _hip_from_pelvis(self) -> Array:
        sides = (self._side, OTHER_SIDE[self._side])
        groups = [self._markers.usual("asis", side) for side in sides]
        psis = [name for side in ("right", "left") for name in self._markers.usual("psis", side)]
        groups.append(psis if len(psis) == 2 else self._markers.usual("sacrum", self._side))
        if not all(groups) or groups[0] == groups[1]:
            raise self._missing("hip")
        near, far, back = (np.mean([self._filled(name) for name in group], 0) for group in groups)
        offset = self._options.hip_offset
        source = "as given" if offset else "by Harrington's regression, which can be 2 cm off"
        self.notices.append(
            f"The hip is placed from {', '.join(name for g in groups for name in g)}, {source}."
        )
        return hip_centre(near, far, back, self.points["knee"], offset)

    def _missing(self, landmark: str) -> Refusal:
        given = self._options.markers.get(landmark)
        wanted = f"{given!r} for the {landmark}" if given else f"for the {self._side} {landmark}"
        other = ", or record both ASIS and the sacrum" if landmark == "hip" else ""
        other = ", or give a --static trial that has it" if landmark in CARRIED else other
        return Refusal(
            f"{self._markers.path} has no marker {wanted}. Name one with --{landmark}{other}. "
            f"It has: {', '.join(self._markers.names_in_view()[:80])}."
        )


def carry(point: Array, standing: Array, moving: Array) -> Array:
    """Move a point (3,) with a rigid cluster, from ``standing`` (k, 3) to ``moving`` (n, k, 3)."""
    centre, centres = standing.mean(axis=0), moving.mean(axis=1)
    if np.linalg.svd(standing - centre, compute_uv=False)[1] < 0.003:
        raise Refusal("The shank's markers lie in a line. Name others with --cluster A+B+C.")
    # Kabsch's least-squares rotation, for every frame at once.
    covariance = np.nan_to_num(moving - centres[:, None]).swapaxes(1, 2) @ (standing - centre)
    left, _, right = np.linalg.svd(covariance)
    left[:, :, 2] *= np.sign(np.linalg.det(left @ right))[:, None]
    return centres + left @ right @ (point - centre)


def hip_centre(
    near: Array, far: Array, back: Array, knee: Array, offset: tuple[float, ...]
) -> Array:
    """Place the hip, (n, 3) m, from the ``near`` and ``far`` ASIS and the ``back`` of the pelvis.

    ``offset`` is m behind, below and outward from mid-ASIS, in the pelvis's own axes. Without
    it, Harrington's regression (2007) on the pelvis's width and depth gives one.
    """
    origin = (near + far) / 2
    across, backward = near - far, back - origin
    width, depth = (float(np.nanmean(np.linalg.norm(v, axis=1))) for v in (across, backward))
    normal = np.cross(across, backward)
    if not np.nanmin(np.linalg.norm(normal, axis=1)) > 1e-6:
        raise Refusal("The pelvis's markers lie in a line, or lack z. Name the hip with --hip.")
    outward, downward = (v / np.linalg.norm(v, axis=1, keepdims=True) for v in (across, normal))
    behind = np.cross(downward, outward)
    downward *= np.sign(np.nansum(downward * (knee - origin)))
    a, b, c = offset or (0.24 * depth + 0.0099, 0.30 * width + 0.0109, 0.33 * width + 0.0073)
    return origin + a * behind + b * downward + c * outward


def _only_side(markers: Markers) -> str:
    """The right leg, unless the file has the left one alone."""
    return "left" if markers.usual("mt5", "left") and not markers.usual("mt5", "right") else "right"


def _midpoint(markers: Markers, names: list[str]) -> Array:
    return np.mean([markers.position(name) for name in names], axis=0)


def _describe(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"midway between {' and '.join(names)}"
