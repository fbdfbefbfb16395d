# A change in how one person stands to the robot. A dialogue can begin at "engaged".

std_msgs/Header header
string person
string change  # arrived, engaged, disengaged or left
