"""Which topics of someone else's bag make up a camera."""

import re
from collections.abc import Collection, Mapping

from icu_gaze.messages.topics import COLOURS, DEPTHS, TYPES

NOT_COLOUR = re.compile(r"/(\w*depth\w*|stereo|(left_|right_)?ir|infra\d)/image_raw")
DEPTH_FOLDERS = ("aligned_depth_to_color", "depth", "stereo")  # RealSense's, Orbbec's and OAK's


def camera_topics(colour: str, types: Mapping[str, str]) -> dict[str, str]:
    """Our name and the recorded one, for the calibration and depth beside a colour topic."""
    folder = colour.removesuffix("/compressed").rpartition("/")[0]
    parent = folder.rpartition("/")[0]
    places = [f"{folder}/depth", *(f"{parent}/{name}" for name in DEPTH_FOLDERS)]
    depths = [(ours, place + ours.removeprefix("depth")) for place in places for ours in DEPTHS]
    found: dict[str, str] = {}
    for choices in ([("camera_info", f"{folder}/camera_info")], depths):
        found.update([(ours, t) for ours, t in choices if types.get(t) == TYPES[ours]][:1])
    return found


def named_beside(names: Mapping[str, str], types: Mapping[str, str]) -> dict[str, str]:
    """Our names for the topics beside the main camera's, where no others have those names."""
    recorded = {name: topic for topic, name in names.items()}
    colour = next((recorded[name] for name in COLOURS if name in recorded), "")
    taken = recorded.keys() | (DEPTHS if recorded.keys() & DEPTHS else ())
    beside = camera_topics(colour, types) if colour else {}
    return {topic: ours for ours, topic in beside.items() if ours not in taken}


def unused(used: Collection[str], types: Mapping[str, str]) -> list[str]:
    """Images and calibrations that add something to those that are used."""

    def base(topic: str) -> str:
        return re.sub(r"/compressed(Depth)?$", "", topic)

    covered = {base(topic) for topic in used}
    # Aligned depth has the colour's calibration.
    covered |= {f"{t.rpartition('/')[0]}/camera_info" for t in covered if NOT_COLOUR.search(t)}
    kinds = {TYPES[name] for name in (*COLOURS, "camera_info")}
    return sorted(t for t, kind in types.items() if kind in kinds and base(t) not in covered)
