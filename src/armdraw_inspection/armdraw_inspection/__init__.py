"""The real ink, measured in a picture of the sheet, and the cell corrected from it."""
