"""The two ways in which armdraw fails on purpose. Each message names the cause and the fix."""


class Refusal(ValueError):
    """The request is wrong or unsafe, and nothing has moved. Commands exit with status 2."""


class RunFailure(RuntimeError):
    """Something went wrong while running. Commands exit with status 1."""
