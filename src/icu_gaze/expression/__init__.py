"""The focus to joint motion."""
