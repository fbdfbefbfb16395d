# What someone has done, or is about to do, to the robot's goals.

std_msgs/Header header
string user        # a person's id
string object      # the id of what they act on; empty to look at the user
float64 progress   # -1 (ruins the task) to 1 (completes it); 0 raises no event
bool done          # false while the act is only anticipated
string verdict     # correct, incorrect, punishable or empty; a finished act enters the user model
string cause       # a word for logs, such as "grab"
float64 gaze_time  # seconds; 0 leaves it to the evaluator
Hint[<=1] hint     # empty keeps the present hint
