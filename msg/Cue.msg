# Directs the simulator's people by hand.

string action                 # place (which adds a new id), remove, look, speak, wave, robot_speak or reset
string id                     # of the person; empty for robot_speak and reset
geometry_msgs/Point position  # for place: between the eyes, in the frame of Cast
bool on                       # for look, speak, wave and robot_speak: begin or end
