# The lasting feeling that lies under the expression of single events.

string emotion     # empty for none
float64 intensity  # 0 to 1
float64 mood       # -1 (bad) to 1 (good)
