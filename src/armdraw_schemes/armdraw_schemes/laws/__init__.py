"""The streaming schemes' laws, and finding one by its name."""
