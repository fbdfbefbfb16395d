"""One file for each kind of servo bus."""
