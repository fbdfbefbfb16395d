"""The commands that set up or run a head."""
