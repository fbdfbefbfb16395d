"""Files, signals and the limits on what is read."""
