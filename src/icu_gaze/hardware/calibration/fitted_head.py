"""A head's profile, narrowed to what its servos can do, so that the gaze is planned within it."""

import os
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from icu_gaze.config.yaml_files import read_yaml
from icu_gaze.config.yaml_text import yaml_text
from icu_gaze.core.geometry import clamp
from icu_gaze.hardware.servo_file import Calibration, CameraPlace
from icu_gaze.head.lenient_xml import parse_xml
from icu_gaze.head.profile import FEATURES, Profile

NOTICEABLE = 0.02  # rad
AIMED_CAMERA = "aimed_camera_optical_frame"


def fitted_profile(
    profile: Profile, calibration: Calibration, folder: Path, urdf: Path | None = None
) -> str | None:
    """The text of a profile to be kept in `folder`, or None if the head's own one fits.

    `urdf` is where the text of `aimed_urdf` is kept, if the calibration has a camera.
    """
    head, data = profile.head(), read_yaml(profile.path)
    joints: dict[str, Any] = data.get("joints") or {}
    narrowed = False
    for name, servo in calibration.joints.items():
        joint = head.joints[name]
        low, high = calibration.reach(name)
        limits = {}
        if low > joint.lower + NOTICEABLE:
            limits["lower"] = min(round(low, 4), joint.rest)
        if high < joint.upper - NOTICEABLE:
            limits["upper"] = max(round(high, 4), joint.rest)
        if servo.speed < joint.velocity - NOTICEABLE:
            limits["velocity"] = servo.speed
        if limits:
            narrowed, joints[name] = True, {**(joints.get(name) or {}), **limits}
            _narrow_feature(
                data, name, limits.get("lower", joint.lower), limits.get("upper", joint.upper)
            )
    if urdf:
        data = {
            key: value for key, value in data.items() if key not in ("xacro_args", "urdf_topic")
        }
        data["camera"] = AIMED_CAMERA
    elif not narrowed:
        return None
    urdf = urdf or profile.urdf
    assert urdf is not None
    urdf, folder = urdf.resolve(), folder.resolve()
    near = urdf.is_relative_to(folder)
    data.update(urdf=os.path.relpath(urdf, folder) if near else str(urdf), joints=joints)
    header = "# A head profile that icu calibrate narrowed to what the servos can do.\n"
    return header + yaml_text(data, default_flow_style=None, width=100)


def aimed_urdf(profile: Profile, camera: CameraPlace) -> str:
    """The head's URDF, with a link where the camera was found to be."""
    assert profile.urdf is not None
    head = profile.head()
    head.robot.chain(camera.link)
    robot = parse_xml(head.robot.xml)
    for old in robot.findall(f"*[@name='{AIMED_CAMERA}']"):
        robot.remove(old)
    for mesh in robot.iter("mesh"):  # the copy may be kept in another folder
        if (file := profile.urdf.parent / mesh.get("filename", "")).is_file():
            mesh.set("filename", str(file.resolve()))
    ElementTree.SubElement(robot, "link", name=AIMED_CAMERA)
    joint = ElementTree.SubElement(robot, "joint", name=AIMED_CAMERA, type="fixed")
    ElementTree.SubElement(joint, "parent", link=camera.link)
    ElementTree.SubElement(joint, "child", link=AIMED_CAMERA)
    xyz, rpy = (" ".join(map(str, each)) for each in (camera.xyz, camera.rpy))
    ElementTree.SubElement(joint, "origin", xyz=xyz, rpy=rpy)
    ElementTree.indent(robot)
    note = "<!-- icu calibrate writes this anew from the head's own URDF. -->"
    return f"{note}\n{ElementTree.tostring(robot, encoding='unicode')}\n"


def _narrow_feature(data: dict[str, Any], joint: str, low: float, high: float) -> None:
    for part, levels in FEATURES.items():
        for feature in data.get(part) or ():
            if feature["joint"] == joint:
                given = [level for level in levels if feature.get(level) is not None]
                feature.update({level: clamp(feature[level], low, high) for level in given})
