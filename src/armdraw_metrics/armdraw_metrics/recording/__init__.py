"""From joint states and forces to a run's trace."""
