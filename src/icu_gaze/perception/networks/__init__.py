"""The neural networks, and what runs them."""
