# The robot's own speech. Send one when it starts and one when it stops.

std_msgs/Header header
bool speaking
string addressee                            # a person's id; empty for whoever is the partner
builtin_interfaces/Time[<=1] expected_end
bool yields_turn                            # an answer is expected, so look at the addressee at the end
