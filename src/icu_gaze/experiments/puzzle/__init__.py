"""Bit's word puzzle: two players, and a character who knows the words but can only look."""
