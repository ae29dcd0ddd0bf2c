"""From a pen path to a checked plan for the joints."""
