"""Run folders, the figures measured from them, and reports."""
