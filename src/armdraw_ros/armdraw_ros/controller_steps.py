"""The steps of a controller's life cycle, which the plant offers and the scheme asks for."""

from controller_manager_msgs.srv import ConfigureController, LoadController, UnloadController

STEPS = {"load": LoadController, "configure": ConfigureController, "unload": UnloadController}
"""The type of each step's service. ``names.controller_service`` gives its name."""
