"""The thin ROS 2 shell: nodes, and the launch and parameter tools."""
