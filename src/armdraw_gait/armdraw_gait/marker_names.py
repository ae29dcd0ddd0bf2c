"""The names under which labs record the leg's landmarks, as patterns.

A pattern matches a name in lower case, without its side and its punctuation.
"""

import re


def _either_order(first: str, second: str) -> str:
    return f"({first})({second})|({second})({first})"


def _joint(centre: str, stems: str, lateral: str, medial: str) -> list[tuple[str, ...]]:
    lateral += "|" + _either_order("lateral|lat|l|outer|out", stems)
    medial += "|" + _either_order("medial|med|m|inner|in", stems)
    return [(centre,), (lateral, medial), (lateral,)]


_KNEE = "knee|kne|kn|k|ek|ke|f[ce]|(fem(oral|ur)?)?(epi|(epi)?con(d|dyle)?)"
_ANKLE = "ankle|ank|an|a|m|ml|mall?|malleol(us|i|e)"
_METATARSAL = "f?mt[hp]?|fm|mh|met|meta|metatarsal|metatarsus|methead|toe"

USUAL_NAMES: dict[str, list[tuple[str, ...]]] = {
    "hip": [
        ("hjc|hip(jc|(joint)?cent(re|er))|fep",),
        ("hip",),
        ("(greater|gr?)?troch?(anter)?|gt|gtro?|ftc|tro",),
    ],
    "knee": _joint("kjc|knee(jc|(joint)?cent(re|er))|feo", _KNEE, "knee1?|kne|kn|fle", "fme|knm"),
    "ankle": _joint(
        "ajc|ankle(jc|(joint)?cent(re|er))|tio", _ANKLE, "ankle|ank|mall?|malleolus|fal", "tam|med"
    ),
    "mt5": [
        (_either_order("5|5th|fifth|v|lateral|lat", _METATARSAL) + "|m5|met|meta|metatarsal",),
        (_either_order("2|2nd|second", _METATARSAL) + "|smh|mt|mtp",),
        ("toe",),
    ],
    "heel": [("heel|hee|hl|cal|calc|calcaneus|fcc|ca",)],
    "toe": [("toe",), ("toetip",)],
    "asis": [("asis|asi|ias|as",)],
    "psis": [("psis|psi|ips|ps",)],
    "sacrum": [("v?sac(r|ral|rum)?",)],
}
"""By preference: a joint's centre, then the midpoint of two markers, then one marker.

FEP, FEO and TIO are Plug-in Gait's centres. Without a fifth metatarsal, the foot ends at the second
or at the toe.
"""

SHANK_NAMES = r"(shank|tib|sk|(tb|sh)[ _.]?\d)"
"""How the markers of a cluster on the shank begin, after their side: R.Shank.Upper, RTB1, R.SH1."""

OTHER_SIDE = {"right": "left", "left": "right"}


def key(name: str) -> str:
    """'Subject 1:R.Knee' gives rknee, and so does V_R.Knee, a virtual marker."""
    return re.sub(r"^v_(?=[rl]\W)|[\W_]", "", name.rsplit(":", 1)[-1].lower())


def is_named(name: str, pattern: str, side: str) -> bool:
    """Tell whether a marker is the one that ``pattern`` means on a ``side``, or "" for no side."""
    if side:
        sided = _either_order(f"{side[0]}|{side}", pattern)
        return bool(re.fullmatch(f"({sided})v?", key(name)))  # RLFCv is a virtual RLFC.
    # LKNE is the left knee, and not the lateral one.
    has_side = any(is_named(name, pattern, each) for each in OTHER_SIDE)
    return not has_side and len(key(name)) > 2 and bool(re.fullmatch(pattern, key(name)))
