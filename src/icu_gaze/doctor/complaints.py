"""What our nodes say of themselves on /diagnostics, each complaint with its cure."""

from collections.abc import Collection, Iterator, Sequence

from icu_gaze.core.problems import Problem, ProblemCode
from icu_gaze.doctor.observation import Finding, Observation

SYMPTOMS: dict[ProblemCode, str] = {
    "no_input": "Start what gives it",
    "no_images": "Plug the camera in, or check its address; it is tried again by itself",
    "no_controller": "Start the controller",
    "joints_unreported": "Let read() give every joint, in radians",
}
"""Where there is a graph, it tells more of these."""
ADVICE: dict[ProblemCode, str] = {
    "no_calibration": "A camera that turns is measured. For true distances with one that does "
    "not, calibrate it or set hfov_deg",
    "no_depth": "Turn on the driver's alignment of depth to colour",
    "too_dark": "Light the faces, turn the camera from lamps and windows, or raise its exposure",
    "no_microphone": "Plug it in, install PortAudio, or name another",
    "no_audio": "Start the node that holds the microphone, or correct voice:=topic:NAME",
    "bad_voltage": "Check the servos' supply",
}
CURES: dict[ProblemCode, str] = {
    "no_transform": "Start robot_state_publisher or our state_publisher, and publish the camera's "
    "mounting; check frame_prefix, fixed_frame and camera.frame",
    "wrong_direction": "Check the camera's mount, mirror and rotate, or correct the servo's "
    "direction or the joint's axis in the URDF",
    "stale_transform": "Check that joint_states and odometry still arrive",
    "no_urdf": "Start robot_state_publisher, or correct urdf_topic in the profile",
    "bad_encoding": "Change the driver's pixel format, to rgb8 for one",
    "not_following": "Release the emergency stop or what blocks the joint, and check that the "
    "controller is active. A servo that sags needs a larger servo.tolerance",
    "not_ready": "See to the robot; the head goes on by itself once it is ready",
    "wrong_head": "Give every node the same head:=",
    "plugin_failed": "Mend that line of your class; the head goes on without its answer",
    "dropped_input": "Mend the node that publishes it",
    "out_of_range": "Give as head:= the narrowed profile that icu calibrate wrote",
    "jammed": "Free the joint; the driver tries it again by itself",
    "overheated": "Let it cool, and balance its load; the driver takes it up again by itself",
    "servo_fault": "See to the servo or its bus; the driver tries again every second",
}


def complaints(seen: Observation) -> Iterator[Finding]:
    for node, reports in sorted(seen.reports.items()):
        if reports[-1].values.get("paused") == "True":
            cure = f'ros2 service call {node}/pause std_srvs/srv/SetBool "{{data: false}}"'
            yield Finding(f"{node} is paused", cure)
        yield from lasting(node, [report.problems for report in reports], SYMPTOMS)


def lasting(
    node: str, reports: Sequence[Sequence[Problem]], left_out: Collection[ProblemCode] = ()
) -> Iterator[Finding]:
    """What is said only once was an incident, and is over."""
    for problem in reports[-1] if len(reports) > 1 and reports[-2] else ():
        if (code := problem.code) not in left_out:
            cure = (SYMPTOMS | CURES | ADVICE).get(code, "Its log has more")
            yield Finding(f"{node}: {problem}", cure, code not in ADVICE, f"{node} {code}")
