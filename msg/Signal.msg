# A stage of someone's action or, with no stage, an emotion that they show.

std_msgs/Header header
string sender
string observer                      # set when a head reports what it read off a person

string action_id                     # the same through all stages of one action
string action                        # hint, reach, ...
string stage                         # interruptible, uninterruptible, resolution, follow_through, cancelling, ended
string target                        # the id of what it acts on
string partner                       # the id of whom it is for
geometry_msgs/Point[<=1] position    # where it acts
geometry_msgs/Point[<=1] origin      # where the sender is; if given, only heads that see it perceive the signal
bool succeeded                       # at resolution

string emotion
float64 intensity                    # 0 to 1
float64 duration                     # seconds that the emotion lasts; 0 for as long as the stage
string reply_to                      # the action_id that the emotion answers
