"""The page in a browser: the live view, the studio and the replay."""
