"""rosbag2 folders, without ROS: writing, repairing, reading and replaying them."""
