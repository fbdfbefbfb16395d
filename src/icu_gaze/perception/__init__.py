"""Pixels and sound to detections."""
