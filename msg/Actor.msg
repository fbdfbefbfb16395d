# A simulated person as they truly are, whether or not the robot sees them.

string id
geometry_msgs/Point position  # between the eyes
bool looking                  # at the robot
bool speaking
bool waving
