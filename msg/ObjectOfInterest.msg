# Something other than a person that is worth a look.

string id
geometry_msgs/Point position
geometry_msgs/Vector3 velocity
float64 weight 1.0    # its share of idle looks, against the other objects
float64 dwell         # seconds that an idle look lasts; 0 leaves it to the idle policy
float64 dwell_spread  # seconds by which the dwell may vary either way
