"""Iterative learning: rehearse a drawing in the air, and correct its command from the errors."""
