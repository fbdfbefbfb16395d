"""Cameras and recordings, and the frames that they give."""
