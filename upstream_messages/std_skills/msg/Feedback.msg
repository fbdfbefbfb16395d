bool data_bool
uint16 data_int
float32 data_float
string data_str
