# Makes the head feel something.

string name            # a basic or an OCC emotion, such as joy or relief
float64 intensity 1.0  # 0 to 1
