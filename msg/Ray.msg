geometry_msgs/Point origin
geometry_msgs/Vector3 direction  # unit length
