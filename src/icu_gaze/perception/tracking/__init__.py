"""Detections to people with ids, in the fixed frame."""
