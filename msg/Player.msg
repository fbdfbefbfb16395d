# A seat at the word puzzle.

string user            # the id of the person in it
string holding         # a letter, or empty
int32 treasures
Pointer[<=1] pointer
