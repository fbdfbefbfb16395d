# Everyone who is seen now or remembered. The header holds the image's stamp and the fixed frame.

std_msgs/Header header
Person[] people
float64 head_camera_fov  # the horizontal angle of view of a camera that turns with the head, else 0
