"""The command's own nodes."""
