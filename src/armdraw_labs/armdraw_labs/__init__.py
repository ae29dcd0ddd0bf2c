"""The textbook experiments."""
