"""The nodes that command the arm, and the watchdog over them."""
