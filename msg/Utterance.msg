# A stretch of one person's speech. `utterances` has each when it ends, and `utterances/running` ten times a second
# until then.

std_msgs/Header header
string person
builtin_interfaces/Time start
builtin_interfaces/Time end  # of the last speech so far
float64 to_robot             # the probability that it is meant for the robot
bool has_ended
