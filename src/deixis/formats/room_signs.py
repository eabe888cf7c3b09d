"""How each format of boxes in 3D shows itself at the start of a file."""

import re

_NUMBER = r"[ \t]+[-+\N{MINUS SIGN}]?[.,]?\d[-+.,\deE]*"
# A YOLO row starts with a number, and these with a word, or with a frame, a track and a word.
_KITTI_ROW = re.compile(rf"^[ \t]*(\d+[ \t]+-?\d+[ \t]+)?[^\W\d]\S*({_NUMBER}){{14,15}}[ \t]*$", re.MULTILINE)
KITTI_CALIBRATION = re.compile(rf"^[ \t]*P[0-3]:({_NUMBER}){{12}}[ \t]*$", re.MULTILINE)
_VLA_HEADING = re.compile(r"(object|region)[\W_]*bbox[\W_]*xlength", re.IGNORECASE)
_ROS_YAML = re.compile(r"""^(- )? {0,2}["']?detections["']? *:""", re.MULTILINE)
_ROS_JSON = re.compile(r'"detections"\s*:\s*\[')
_ROS_FIELD = re.compile(r"""\b(frame_id|results)["']? *:""")


def text_format(start: str) -> str | None:
    """Of a .txt file."""
    if _KITTI_ROW.search(start) or KITTI_CALIBRATION.search(start):
        return "kitti"
    return "ros" if is_ros(start) else None


def is_vla_table(start: str) -> bool:
    return _VLA_HEADING.search(start) is not None


def is_ros(start: str) -> bool:
    """As YAML or as JSON."""
    return bool((_ROS_YAML.search(start) or _ROS_JSON.search(start)) and _ROS_FIELD.search(start))
