"""What is done with people: the word puzzle, and trials with participants."""
