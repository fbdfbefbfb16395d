"""Adapters for other projects, on the public API alone. The core never imports them."""
