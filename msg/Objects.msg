# All objects of interest, in any frame. Each message replaces the one before.

std_msgs/Header header
ObjectOfInterest[] objects
