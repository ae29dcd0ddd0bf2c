"""Putting an artwork on the sheet: its size, its place and its caption."""
