"""The panels beside the view's scene."""
