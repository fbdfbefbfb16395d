"""Studies with participants: the file that describes one, its orders, and the data of each."""
