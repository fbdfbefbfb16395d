uint8 ROS_ENOERR=0
uint8 ROS_EINTR=4
uint8 ROS_EBADMSG=74
uint8 ROS_ECANCELED=125
uint8 ROS_ENOTSUP=134
uint8 ROS_EOTHER=255

uint8 error_code
string error_msg
