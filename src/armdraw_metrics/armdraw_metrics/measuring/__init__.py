"""From a trace to figures, a verdict, and what is left to draw."""
