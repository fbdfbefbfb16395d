"""The stages wired together, and the one loop that steps them."""
