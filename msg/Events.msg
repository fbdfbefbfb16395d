# The evaluator's answer to one People message, with the same header.

std_msgs/Header header
Event[] events
Person[] people                     # without skeletons; not visible outside the field of view
string[] engaged                    # the ids of those who are dealing with the robot
Engagement[] engagement             # what changed about that in this step
ObjectOfInterest[] objects
geometry_msgs/Pose head             # between the robot's eyes, x along its face and z up
geometry_msgs/Pose body             # the same with the neck at rest
float64 head_camera_fov             # as in People
bool blind                          # no People arrive, so this step stands in for them
Hint[<=1] hint                      # for self initiative, unless hints are staged actions
string stage                        # of its own action, as in Signal; empty for none
Event[<=1] intent                   # where that stage wants the gaze
Affect affect
Signal[] signals                    # what it broadcasts in this step
Belief[] beliefs                    # its mental state
SideInput[] consumed
