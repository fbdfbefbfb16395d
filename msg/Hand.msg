# A hand that has been seen steadily enough to trust.

string side                   # left or right: the person's own
geometry_msgs/Point position
geometry_msgs/Vector3 velocity
