# What a person is called, as a dialogue has learnt it. It holds for as long as their id does.

string person
string name
