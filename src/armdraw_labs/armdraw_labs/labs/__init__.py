"""One module a lab, each with its ``Options`` and ``run``."""
