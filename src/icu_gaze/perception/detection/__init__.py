"""Finding the people in one camera's frames."""
