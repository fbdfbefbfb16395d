# An input that waited for a step, kept so that a replay can consume it at the same step.

string name   # its type, such as TaskProgress, or "parameters"
string value  # JSON
