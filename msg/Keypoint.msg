# One point of an upper-body skeleton.

string name                   # nose, or left_ / right_ (the person's own) shoulder, elbow, wrist, hip
geometry_msgs/Point position
float64 confidence            # 0 to 1
