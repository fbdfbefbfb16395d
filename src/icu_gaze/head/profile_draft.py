"""The text of a first profile for a head, with comments that say what to check."""

import textwrap
from collections.abc import Mapping, Sequence

import yaml

from icu_gaze.config.yaml_files import VERSION
from icu_gaze.head.model import Anatomy, Head, is_upright
from icu_gaze.head.profile import FEATURES
from icu_gaze.head.urdf import Joint


def spare_joints(head: Head) -> list[Joint]:
    """The joints on the skull that nothing drives, which may be lids or brows."""
    robot = head.robot
    skull = robot.chain(head.skull_link)[-1]
    return [
        joint
        for joint in robot.joints.values()
        if joint.moves and not joint.mimic and joint.name not in head.joints
        if skull in robot.chain(joint.child)
    ]


def draft(
    head: Head, anatomy: Anatomy, source: Mapping[str, object], warnings: Sequence[str]
) -> str:
    """`source` holds the keys that say where the URDF is."""
    steering = {hinge.joint: hinge.role for hinge in head.neck.hinges}
    roles = ", ".join(steering.get(name, "held") for name in head.neck_joints)
    eyes = [name for name, joint in head.joints.items() if joint.part == "eye"]
    lines = [
        "# A head profile. Lengths are in metres, angles in radians and times in seconds.",
        *(line for warning in warnings for line in _comment(f"Check: {warning}.")),
        f"version: {VERSION}",
        *(f"{key}: {_flow(value)}" for key, value in source.items()),
        "",
        f"gaze_links: {_flow(anatomy.gaze_links)}",
        f"forward: {_flow(anatomy.forward)}  # the axis along which they look",
        f"neck: {_flow(anatomy.neck)}  # {roles}",
        *_comment(
            f"Between the neck and the gaze links, so driven as eyes: {', '.join(eyes) or 'none'}."
        ),
        f"camera: {_flow(anatomy.camera_link)}  # an optical frame on the head, if there is one",
        *_waist_example(head),
        "",
        "# The limits in force. Uncomment to change them; `rest` sets where a joint rests.",
        "joints:",
    ]
    for name, joint in head.joints.items():
        keys = ("lower", "upper", "velocity", "acceleration")
        limits = {key: round(getattr(joint, key), 3) for key in keys}
        lines.append(f"  # {_flow(name)}: {_flow(limits)}")
    lines += ["", *_face_examples(head), ""]
    lines += ["# Joints that are not listed under a topic here go to joint_trajectory."]
    lines += ["# controllers:", f"#   neck_controller/joint_trajectory: {_flow(anatomy.neck)}"]
    return "\n".join(lines) + "\n"


def _waist_example(head: Head) -> list[str]:
    """Only ever a comment: a waist swings the arms too, and only the user knows if that is safe."""
    for joint in reversed(head.robot.chain(head.mount_link)):
        if joint.turns and not joint.mimic and is_upright(head.robot, joint, head.rest):
            return [
                "# If it is safe to turn the body and all that it carries, this can help the neck:",
                f"# waist: {_flow(joint.name)}",
            ]
    return []


def _face_examples(head: Head) -> list[str]:
    spare = [joint.name for joint in spare_joints(head)]
    if not spare:
        return ["# The head has no other joints that could be lids or brows."]
    lines = _comment(f"To move lids and brows, give their positions. Unused: {', '.join(spare)}.")
    for feature in ("lids", "brows"):
        example = {"joint": "NAME", **dict(zip(FEATURES[feature], (-0.5, 0, 0.2), strict=True))}
        lines += [f"# {feature}:", f"#   - {_flow(example)}"]
    return lines


def _comment(text: str) -> list[str]:
    return textwrap.wrap(text, 100, initial_indent="# ", subsequent_indent="#   ")


def _flow(value: object) -> str:
    """A value on one line, quoted wherever YAML needs it."""
    text = yaml.safe_dump(
        [value], default_flow_style=True, sort_keys=False, allow_unicode=True, width=10**6
    )
    return text.strip()[1:-1]
