"""What our nodes say of themselves on /diagnostics, each complaint with its cure."""

import re
from collections.abc import Iterator

from icu_gaze.ros.tools.doctor.observation import Finding, Observation

SEPARATOR = re.compile(r"; (?!taking|stopped or|the nearest|write |to get |run: |give its )")
"""Those words continue a complaint."""
SYMPTOMS = re.compile(
    r"nothing arrives on|no images arrive|no controller listens|joint_states has nothing on"
)
"""The graph itself tells more of these."""
ADVICE = {
    "no calibration": "A camera that turns is measured. For true distances with one that does "
    "not, calibrate it or set hfov_deg",
    "judging distance by size": "Turn on the driver's alignment of depth to colour",
    "no microphone": "Install PortAudio, or give another voice:=",
    "no audio on": "Start the node that holds the microphone, or correct voice:=topic:NAME",
    "voltage is out of range": "Check the servos' supply",
}
CURES = {
    "no transform": "Start robot_state_publisher or our state_publisher, and publish the camera's "
    "mounting; check frame_prefix, fixed_frame and camera.frame",
    "moves the wrong way": "Set the camera's mirror or rotate, or correct the servo's direction "
    "or the joint's axis in the URDF",
    "is out of date": "Check that joint_states and odometry still arrive",
    "waiting for the URDF": "Start robot_state_publisher, or correct urdf_topic in the profile",
    "cannot read": "Change the driver's pixel format, to rgb8 for one",
    "not following": "Release the emergency stop or what blocks the joint, and check that the "
    "controller is active. A servo that sags needs a larger servo.tolerance",
    "unknown joint|must name each": "Give every node the same head:=",
    "dropped": "Mend the node that publishes it",
    "beyond the calibrated range": "Give as head:= the narrowed profile that icu calibrate wrote",
    "jammed|overload": "Free the joint; the driver tries it again by itself",
    "hot|overheating": "Let it cool, and balance its load; the driver takes it up again by itself",
    r"\(id \d+ on|PCA9685|plugged|open /": "See to the servo or its bus; the driver tries again "
    "every second",
}


def complaints(seen: Observation) -> Iterator[Finding]:
    for node, reports in sorted(seen.reports.items()):
        if reports[-1].values.get("paused") == "True":
            cure = f'ros2 service call {node}/pause std_srvs/srv/SetBool "{{data: false}}"'
            yield Finding(f"{node} is paused", cure)
        # What is said only once was an incident, and is over.
        if len(reports) < 2 or not (reports[-2].message and reports[-1].message):
            continue
        for complaint in SEPARATOR.split(reports[-1].message):
            if not SYMPTOMS.match(complaint):
                yield _with_cure(node, complaint)


def _with_cure(node: str, complaint: str) -> Finding:
    for cures, is_fault in ((ADVICE, False), (CURES, True)):
        for pattern, cure in cures.items():
            if re.search(rf"(?<![a-z])({pattern})", complaint):
                return Finding(f"{node}: {complaint}", cure, is_fault)
    return Finding(f"{node}: {complaint}", "Its log has more")
