"""From a DXF's bytes to ezdxf's document."""

import codecs
import io
import re
import struct

import ezdxf
from ezdxf import recover
from ezdxf.document import Drawing
from ezdxf.lldxf.tagger import binary_tags_loader
from ezdxf.lldxf.types import tag_type

from armdraw_artwork import limits
from armdraw_artwork.readers.dxf import curves
from armdraw_artwork.readers.omissions import excerpt
from armdraw_common.errors import Refusal

RESAVE = "Open it in a CAD program and save it as DXF again."
# Of ezdxf's repairs, those that take something from the picture.
_LOSS = re.compile(
    rf"structure error|recovered invalid|(Deleted|Removed).*\b({'|'.join(curves.KINDS)}|INSERT)\b"
)
# What ezdxf raises for a damaged file, as it loads it or as it works out an entity.
DAMAGE = (ezdxf.DXFError, ValueError, ArithmeticError, LookupError, TypeError, AttributeError)
# ezdxf reads these entities only with their subclass markers, and in a version after R12.
_MARKERS = {b"LWPOLYLINE": b"AcDbPolyline", b"SPLINE": b"AcDbSpline", b"HATCH": b"AcDbHatch"}
_MARKERS |= {b"MTEXT": b"AcDbMText"}
_R2000_HEADER = b"0\nSECTION\n2\nHEADER\n9\n$ACADVER\n1\nAC1015\n0\nENDSEC\n"


def load(data: bytes) -> tuple[Drawing, list[str]]:
    """The document, in text or binary, and what was lost from it or guessed."""
    if not data.strip():
        raise Refusal("It is empty. Save the drawing again.")
    if data.startswith(b"AC10"):
        raise Refusal(f"It is a DWG file. {RESAVE}")
    limits.DXF_LINES.check(max(data.count(b"\n"), data.count(b"\r")))
    try:
        if data.startswith(b"AutoCAD Binary DXF"):
            return Drawing.load(binary_tags_loader(data)), []
        document, auditor = recover.read(io.BytesIO(_tidied(data)))
    except (*DAMAGE, struct.error, StopIteration) as error:
        raise Refusal(f"It cannot be read as DXF: {excerpt(str(error), 100)} {RESAVE}") from None
    faults = [fault.message for fault in (*auditor.errors, *auditor.fixes)]
    is_cut = b"EOF" not in data[-200:]
    return document, [*filter(_LOSS.search, faults), *["the file stops before its end"] * is_cut]


def _tidied(data: bytes) -> bytes:
    """Put right what ezdxf would misread or refuse, though CAD programs do not."""
    lines = [line.strip() for line in data.removeprefix(codecs.BOM_UTF8).strip().splitlines()]
    items: list[list[tuple[bytes, bytes]]] = [[]]
    for code, value in zip(lines[::2], lines[1::2], strict=False):
        if b"," in value and code.isdigit() and tag_type(int(code[:9])) is float:
            value = value.replace(b",", b".")
        if code == b"0":
            items.append([])
        items[-1].append((code, value))
    newer = [item for item in items[1:] if item[0][1] in _MARKERS]
    for item in newer:
        if len(rest := [tag for tag in item[1:] if tag[0] != b"100"]) > len(item) - 3:
            item[1:] = [(b"100", b"AcDbEntity"), (b"100", _MARKERS[item[0][1]]), *rest]
    text = b"\n".join(line for item in items for tag in item for line in tag)
    if newer and not re.search(rb"\$ACADVER\n1\nAC10(1[2-9]|[2-9])", text):
        return _R2000_HEADER + re.sub(rb"9\n\$ACADVER\n1\n.*\n", b"", text)
    return text
