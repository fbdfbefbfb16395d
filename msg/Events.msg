# The evaluator's answer to one People message, with the same header.

std_msgs/Header header
Event[] events
Person[] people                     # without skeletons; not visible outside the field of view
ObjectOfInterest[] objects          # those inside the field of view, or hinted at
geometry_msgs/Pose head             # between the robot's eyes, x along its face and z up
geometry_msgs/Pose body             # the same with the neck at rest
Hint[<=1] hint                      # present while the task's goals are unmet
Affect affect
SideInput[] consumed
