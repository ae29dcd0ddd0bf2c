"""The page in a browser that shows a drawing, live or replayed."""
