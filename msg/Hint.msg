# What the task would like someone to notice.

string user    # empty for whoever is nearest
string object  # empty withdraws the hint: the goals are met
