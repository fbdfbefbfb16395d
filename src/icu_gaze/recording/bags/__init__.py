"""Reading, writing and repairing rosbag2 folders."""
