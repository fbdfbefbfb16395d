"""Faults in what the robot and its head's profile take each other to be."""

from collections.abc import Iterator

from icu_gaze.core.geometry import Z_AXIS
from icu_gaze.core.health import DELAY, FIELD_OF_VIEW, UNREPORTED_JOINTS
from icu_gaze.doctor.graph import JOINTS, PEOPLE, TRAJECTORY
from icu_gaze.doctor.observation import Finding, Observation
from icu_gaze.doctor.wiring import colour_topic

UPRIGHT = 0.7  # the cosine of 45 degrees: no camera that watches people looks so far up


def wrong_joint_names(seen: Observation) -> Iterator[Finding]:
    graph = seen.graph
    for node in seen.nodes("expression"):
        reports = seen.reports.get(node)
        unheard = reports[-1].values.get(UNREPORTED_JOINTS) if reports else None
        for topic in graph.reads(node, JOINTS) if unheard else ():
            heard = sorted({name for sample in seen.heard(topic) for name in sample.joints})
            if heard and not _lacks_a_servo(seen, topic):
                yield Finding(
                    f"wrong joint names: {node} needs {unheard}, "
                    f"but {topic} has no position for them (it names {', '.join(heard)})",
                    "Give this robot's profile as head:= (icu head init writes one), "
                    "or see why those joints are not reported",
                )
        for topic in graph.writes(node, TRAJECTORY):
            sent = {name for sample in seen.heard(topic) for name in sample.joints}
            for controller in graph.listeners(topic):
                taken = seen.params.get(controller.node, {}).get("joints")
                if sent and isinstance(taken, list) and taken and set(taken) != sent:
                    yield Finding(
                        f"wrong joint names: {controller.node} takes {_listed(taken)}, "
                        f"but is sent {_listed(sent)}",
                        "Make its 'joints' and the 'controllers' of the head's profile agree",
                    )


def camera_on_its_back(seen: Observation) -> Iterator[Finding]:
    for node in seen.nodes("perception"):
        params, images = seen.params.get(node, {}), seen.heard(colour_topic(seen, node))
        people = [each for topic in seen.graph.writes(node, PEOPLE) for each in seen.heard(topic)]
        if not (images and people and params.get("camera.optical")):
            continue
        frames = people[-1].frame, (params.get("camera.frame") or images[-1].frame).lstrip("/")
        # Perception itself recognises a frame with x forward, unless its name says otherwise.
        if "optical" not in frames[1].lower() or not seen.transforms.connects(*frames):
            continue
        if seen.transforms.lookup(*frames).orientation.rotate(Z_AXIS).z > UPRIGHT:
            yield Finding(
                f"the camera's frame '{frames[1]}' has z up, so people appear above the robot",
                f"icu param set {node} camera.optical false, or name the optical frame in "
                "camera.frame",
            )


def measured_cameras(seen: Observation) -> Iterator[Finding]:
    for node in seen.nodes("perception"):
        values = seen.reports[node][-1].values if node in seen.reports else {}
        for camera in (key.removesuffix(DELAY) for key in values if key.endswith(DELAY)):
            delay, view = values[camera + DELAY], values[camera + FIELD_OF_VIEW]
            yield Finding(
                f"{node} measured a delay of {delay} ms and a field of view of {view} degrees "
                f"for the {camera}camera",
                "It allows for both by itself",
                is_fault=False,
            )


def _lacks_a_servo(seen: Observation, topic: str) -> bool:
    """Our own driver leaves out the joint of a servo that is missing, and says so itself."""
    reports = (seen.reports.get(source.node) for source in seen.graph.sources(topic))
    return any(each[-1].problems for each in reports if each)


def _listed(joints: list[str] | set[str]) -> str:
    return ", ".join(sorted(map(str, joints)))
