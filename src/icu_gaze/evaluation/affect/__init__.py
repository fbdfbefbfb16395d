"""What the character feels: sensations, the emotions that they cause, and mood."""
