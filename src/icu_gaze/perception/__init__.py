"""Images to people."""
