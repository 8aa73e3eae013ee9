"""The ROS 2 targets, which write a package: `plain`, `with_gazebo` and `with_mujoco`."""
