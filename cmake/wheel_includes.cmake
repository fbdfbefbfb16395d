# The ROS wheels export include paths of the machine that built them, and CMake refuses paths
# that do not exist. Against a real ROS 2 this changes nothing.
get_directory_property(python_bindings IMPORTED_TARGETS)
list(FILTER python_bindings INCLUDE REGEX "__rosidl_generator_py$")
foreach(binding IN LISTS python_bindings)
  get_property(includes TARGET ${binding} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
  list(FILTER includes EXCLUDE REGEX "^/opt/python/")
  set_property(TARGET ${binding} PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${includes})
endforeach()
