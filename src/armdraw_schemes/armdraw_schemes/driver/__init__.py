"""What the scheme knows of the driver, and asks of it."""
