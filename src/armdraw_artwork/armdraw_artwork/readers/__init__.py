"""Readers of files: each turns a file's bytes into an ``Artwork``, the lines at their own size.

``formats.FORMATS`` names the reader for each suffix. Placing and ordering come afterwards, and are
the same for every format.
"""
