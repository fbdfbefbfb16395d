# A player's hand or mouse on the word puzzle's board.

int32 seat    # 0 or 1
float64 y     # on the board, as a Tile has them
float64 z
bool pressed  # grabbing
