# A letter box or a socket of the word puzzle.

string id
string kind                   # box, shared or private
int32 seat                    # whose private socket it is
geometry_msgs/Point position  # y is to the robot's left, and so to the right in the players' mirror
string letter                 # empty in an empty socket
