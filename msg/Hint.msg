# What the task would like someone to notice. Each user has at most one.

string user    # empty for whoever is nearest
string object  # empty withdraws the user's hint or, with no user, all hints
bool urgent    # hint now, without waiting for an idle spell
