"""Believable gaze for a robot head among several people."""
