# The lasting feeling that lies under the expression of single events.

string emotion     # the strongest; empty for none
string basic       # what the face makes of it: joy, sadness, anger, fear, surprise or disgust
float64 intensity  # 0 to 1
float64 mood       # -1 (bad) to 1 (good)
string sensation   # of the last outcome, such as "expected reward, worse"
