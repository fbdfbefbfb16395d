# What a head believes of one agent, itself included, as far as it perceived them.

string agent
string action_id
string action
string stage       # empty when they do nothing that is known
string target
string emotion
bool gap           # a stage of this action went unperceived
