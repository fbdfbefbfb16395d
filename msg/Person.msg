# A tracked person, in the frame of the enclosing message.

string id
geometry_msgs/Point position               # between the eyes
geometry_msgs/Vector3 velocity
geometry_msgs/Quaternion[<=1] orientation  # of the head, x forward and z up; empty if unknown
bool visible true                          # false while only remembered
builtin_interfaces/Time last_seen

Keypoint[] skeleton
builtin_interfaces/Time skeleton_stamp
Hand[] hands

bool looking                               # at the robot
bool speaking
bool waving
bool hand_raised
bool grabbing                              # left hand at the forehead
Ray[<=1] pointing
