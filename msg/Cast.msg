# Everyone in the simulator.

std_msgs/Header header
Actor[] actors
bool robot_speaking
