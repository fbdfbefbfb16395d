"""Lids, brows, the mouth and gestures."""
