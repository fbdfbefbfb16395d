"""What the browser view costs, and its pictures for the docs."""
