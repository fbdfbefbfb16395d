"""Rodrigues' staged actions: showing what one is about to do, and reading it in others."""
