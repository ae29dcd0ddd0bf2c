"""Run folders: their files, and reading and writing them."""
