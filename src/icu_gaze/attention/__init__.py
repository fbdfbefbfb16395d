"""Events to one focus."""
