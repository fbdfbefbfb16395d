# Something that competes for attention.

string kind                    # endogenous, exogenous, spontaneous or commanded
string cause                   # greeting, motion, self_initiative, ...
string target                  # the id of what to look at; empty for a bare point
string user                    # the id of whoever caused it, if anyone did
bool social                    # an endogenous event that is a social cue, not a step in a task
geometry_msgs/Point position
float64 force                  # 0 to 1
Term[] terms
string expression "neutral"    # neutral, positive, negative or surprise
float64 intensity              # of the expression, 0 to 1
float64 gaze_time              # seconds
builtin_interfaces/Time stamp
