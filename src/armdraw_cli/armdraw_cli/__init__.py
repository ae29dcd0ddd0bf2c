"""The ``armdraw`` command."""
