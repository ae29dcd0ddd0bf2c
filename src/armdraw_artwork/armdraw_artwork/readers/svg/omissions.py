"""What a pen cannot copy from an SVG, and what to tell the user about each kind."""


class Omission:
    """Each value is a notice, in which ``{}`` stands for the things that it is about."""

    TEXT = (
        "Live text is not drawn ({}). In Inkscape, select it and use Path > Object to Path, or "
        "Extensions > Text > Hershey Text for single strokes."
    )
    IMAGE = "An image is not drawn ({}). In Inkscape, select it and use Path > Trace Bitmap."
    FOREIGN = (
        "HTML in a foreignObject is not drawn ({}). Set it as text in Inkscape, then use "
        "Path > Object to Path."
    )
    MASK = (
        "A mask made of text or an image is ignored, so what it hides is drawn ({}). In Inkscape, "
        "use Object > Mask > Release Mask, then Object > Clip > Set Clip."
    )
    FILTER = (
        "A filter or a blend mode is ignored, and the plain shape drawn ({}). In Inkscape, "
        "Filters > Remove Filters shows the result."
    )
    PATTERN = (
        "A pattern is drawn as a plain colour ({}). In Inkscape, use Object > Pattern > Pattern "
        "to Objects."
    )
    CLIP = (
        "A clip made of text or of a CSS shape is ignored ({}). In Inkscape, clip with a path: "
        "Object > Clip > Set Clip."
    )
    TRANSFORM = (
        "A transform that cannot be read is ignored, in whole or in part ({}). Open the file in "
        "Inkscape, check it, and save it as Plain SVG."
    )
    EXTERNAL = (
        "Other files and URLs are never opened ({}). In Inkscape, bring their content in with "
        "File > Import."
    )
    BROKEN_USE = (
        "A <use> that refers to itself or to nothing is left out ({}). In Inkscape, delete it, or "
        "use Edit > Clone > Unlink Clone."
    )
    RECURSION = (
        "A marker, clip or mask that is used inside itself is left out there, and a browser may "
        "differ ({}). Remove that use in Inkscape's XML editor."
    )
    PATH_ERROR = (
        "A path is drawn only up to an error in its data, as in a browser ({}). Repair it in "
        "Inkscape's XML editor."
    )
    CAPLESS_DOT = (
        "A line of no length is invisible without a round cap, and is not drawn ({}). To draw it "
        "as a dot, give it one in Inkscape: Object > Fill and Stroke > Stroke style."
    )
    ANIMATION = "Animation is ignored ({}). The file is drawn as Inkscape shows it."
    LENGTH = (
        "A length that cannot be worked out counts as 0 ({}). Give it as a plain number in "
        "Inkscape's XML editor."
    )
    NOTES = (
        "A layer whose name starts with % holds notes, and is not drawn ({}). Inkscape shows it."
    )
    PLOTTER_CODES = (
        "The pauses, speeds and heights in layers' names are ignored ({}). Use --pens layer to "
        "pause, or rename them in Inkscape."
    )
    NO_RADIUS = (
        "A circle of radius 0 is invisible, and is not drawn ({}). To draw it as a dot, give it a "
        "radius such as 0.01 in Inkscape's XML editor."
    )
    FADING_MASK = (
        "A pen cannot fade, so what a mask only dims is drawn in full ({}). In Inkscape, paint the "
        "mask in black and white."
    )
