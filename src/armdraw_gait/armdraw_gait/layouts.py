"""What capture software puts above its columns: blocks, markers' names, a rate and a unit."""

import re
from itertools import takewhile

from armdraw_gait.units import split_unit

_VICON_TITLE = re.compile(
    r'"?(Devices|Trajectories|Joints|Segments|Model Outputs|Events|Gait Cycle Parameters)"?[\s,;]*'
)
_RATE = re.compile(r"(?:(?:sample|data|frame) ?rate\W+)?(\d{1,6}(?:[.,]\d+)?)(?: ?hz)?", re.I)


def block_of(lines: list[str], title: str) -> slice:
    """Return the lines of the block that Vicon Nexus starts with ``title``, or else every line."""
    titles = {
        n: found[1] for n, line in enumerate(lines) if (found := _VICON_TITLE.fullmatch(line))
    }
    starts = [n for n, name in titles.items() if name == title]
    if not starts:
        return slice(0, None)
    return slice(starts[0], min([n for n in titles if n > starts[0]], default=len(lines)))


def stated_rate(preamble: list[list[str]]) -> float:
    """Find a line such as SampleRate=1000, or Vicon's lone number, Hz. It is 0 if there is none."""
    for row in preamble:
        if stated := _RATE.fullmatch(" ".join(row)):
            return float(stated[1].replace(",", "."))
    return 0.0


def stated_length_unit(preamble: list[list[str]]) -> str:
    """Find a .trc file's cell under 'Units', or a line such as 'Units=mm'."""
    rows = [list(filter(None, row)) for row in preamble]  # Some files double their tabs.
    for row, below in zip(rows, [*rows[1:], []], strict=False):
        if stated := re.fullmatch(r"\W*(?:position_)?units?\W+(\w+)\W*", " ".join(row).lower()):
            return stated[1]
        if "Units" in row[: len(below)]:
            return below[row.index("Units")]
    return ""


def trc_names(header: list[str], under: list[str]) -> list[str]:
    """Name the columns knee_x and so on, if the row ``under`` the markers' names has X1, Y1, Z1."""
    cells = [cell.lower() for cell in under if cell]
    axes = list(takewhile(re.compile(r"[xyz]\d*").fullmatch, cells))
    if not axes:
        return []
    first = 1 + max(i for i, name in enumerate(header) if not i or re.match(r"(?i)time\b", name))
    names, markers, marker = header[:first], filter(None, header[first:]), ("", "")
    for axis in axes:
        marker = split_unit(next(markers, "")) if axis[0] == "x" else marker
        names.append(f"{marker[0]}_{axis[0]} ({marker[1]})")
    return names + cells[len(axes) :]


def plain_names(header: list[str], preamble: list[list[str]]) -> list[str]:
    """Rename Vicon's and Motion Analysis's columns as knee_x, fx1 and cop_x1. Others stay."""
    groups = [row[2:] for row in preamble if row[:2] == ["", ""]]
    if groups and [name.lower() for name in header[:2]] == ["frame", "sub frame"]:
        return ["Frame", "Sub Frame", *_vicon_names(header[2:], groups[-1])]
    if "#sample" in map(str.lower, header):  # Motion Analysis always gives the point in mm.
        return [re.sub(r"(?i)^([XYZ]\d+)$", r"cop_\1 (mm)", name) for name in header]
    return header


def _vicon_names(header: list[str], above: list[str]) -> list[str]:
    """Vicon writes a marker's or a device's name once, above the first of its columns."""
    names, group = [], ""
    plates: dict[str, int] = {}
    for name, new_group in zip(header, above + [""] * len(header), strict=False):
        group = new_group or group
        if re.fullmatch(r"[FC][xyz]", name := name.capitalize()):
            number = plates.setdefault(group.rpartition(" - ")[0], len(plates) + 1)
            names.append(f"{'f' if name[0] == 'F' else 'cop_'}{name[1]}{number}")
        elif " - " in group:
            # Another device, or a plate's moment. That is about the plate's own centre, and the
            # centre of pressure already accounts for it.
            names.append("unused")
        else:
            names.append(f"{group}_{name}")
    return names
