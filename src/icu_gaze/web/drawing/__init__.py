"""Meshes, colours and pictures that the pages and the videos share."""
