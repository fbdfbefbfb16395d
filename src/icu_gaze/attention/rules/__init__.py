"""The built-in reasons to look somewhere."""
