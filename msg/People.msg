# Everyone who is seen now or remembered. The header holds the image's stamp and the fixed frame.

std_msgs/Header header
Person[] people
