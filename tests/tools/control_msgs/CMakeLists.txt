cmake_minimum_required(VERSION 3.15)
project(control_msgs)
foreach(needed ament_cmake rosidl_default_generators trajectory_msgs)
  find_package(${needed} REQUIRED)
endforeach()
rosidl_generate_interfaces(
  control_msgs msg/JointTolerance.msg action/FollowJointTrajectory.action DEPENDENCIES trajectory_msgs
)
ament_package()
