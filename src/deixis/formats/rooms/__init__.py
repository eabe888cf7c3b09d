"""Labels with boxes in 3D: KITTI, VLA-3D, and the detections of ROS."""
