# All that the word puzzle's players may see.

std_msgs/Header header
string scene       # puzzle, or the training in gaze, emotion or intention
Tile[] tiles
Player[] players
float64 air        # seconds left
string outcome     # empty during play; then solved, guessed (a training, with a wrong answer) or out_of_air
int32[<=1] winner  # a seat; empty for a draw or a loss
