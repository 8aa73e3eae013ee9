<?xml version="1.0"?>
<package format="3">
  <name>control_msgs</name>
  <version>0.0.0</version>
  <description>The trajectory action, which the tests' ROS wheels lack.</description>
  <maintainer email="unassigned@example.com">The Linkwright authors</maintainer>
  <license>MIT-0</license>
  <buildtool_depend>ament_cmake</buildtool_depend>
  <depend>trajectory_msgs</depend>
  <member_of_group>rosidl_interface_packages</member_of_group>
</package>
