# What a replay needs to take over from a running node. Each node sends it to each new subscriber.

std_msgs/Header header  # the stamp of its last step, if it is a stage that steps
string node
string parameters       # JSON, by dotted name
string state            # JSON; empty for a node whose past does not matter
string profile          # the head profile's text and
string urdf             # its URDF, from expression
