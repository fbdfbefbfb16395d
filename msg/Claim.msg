# An event as it stood when attention chose.

Event event
float64 strength     # the force, adjusted for fairness
float64 habituation  # the threshold that an exogenous event faced
