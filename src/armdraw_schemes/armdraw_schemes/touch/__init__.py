"""The force sensor, its guard, and pens that feel for the paper."""
