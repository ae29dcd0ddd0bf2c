"""The planner's steps, from polylines to a spline in time. docs/timing.md explains them."""
