"""People, objects and the task to events with forces."""
