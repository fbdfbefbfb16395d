# Someone points. It is sent ten times a second while they do.

std_msgs/Header header
string person
Ray ray                   # along the arm
geometry_msgs/Point spot  # a listed object near the ray, or else a surface, the floor or a fair distance along it
string object             # that object's id; empty for none
