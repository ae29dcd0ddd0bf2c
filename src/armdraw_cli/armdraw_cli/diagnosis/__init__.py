"""What ``armdraw doctor`` makes of the computer, a cell and a driver's state."""
