"""Head profiles: the YAML files that say which parts of a URDF make a head."""

import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from icu_gaze.config.resources import find
from icu_gaze.config.yaml_files import Section, older_meaning, parse_yaml, read_yaml
from icu_gaze.core.errors import InputError, located
from icu_gaze.core.gestures import Keyframe
from icu_gaze.head.model import AXES, Anatomy, Feature, Head
from icu_gaze.head.urdf import Robot, read_robot

__all__ = ["DEFAULT_HEAD", "Head", "Profile", "load_head", "read_profile"]

DEFAULT_HEAD = "bit"
VERSION = 1
LONGEST_GESTURE = 10.0  # seconds
RETURN = 0.3  # seconds from a gesture's last keyframe back to the gaze
LIMITS = ("lower", "upper", "velocity", "acceleration", "rest")
FEATURES = {
    "lids": ("closed", "open", "wide"),
    "lower_lids": ("closed", "open", "wide"),
    "brows": ("lowered", "neutral", "raised"),
    "whiskers": ("lowered", "neutral", "raised"),
}
_KEYS = ("version", "urdf", "urdf_topic", "xacro_args", "gaze_links", "forward", "neck", "camera")
_EXTRAS = ("waist", "jaw", "gestures")
_TOPIC = re.compile(r"(~?/)?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", re.ASCII)


@dataclass(frozen=True)
class Profile:
    """A head profile that has been read, before it is joined with its URDF."""

    path: Path
    anatomy: Anatomy
    urdf: Path | None
    xacro_args: dict[str, str]
    urdf_topic: str
    """Where nodes get the URDF, if not from the file."""

    def head(self, xml: str | None = None) -> Head:
        """The head, built on the profile's own URDF file unless `xml` is given."""
        with located(self.path):
            if xml is not None:
                return Head(Robot(xml), self.anatomy)
            if self.urdf is None:
                raise InputError(f"only nodes can read '{self.urdf_topic}': name a urdf file too")
            return Head(read_robot(self.urdf, self.xacro_args), self.anatomy, self.urdf.parent)


def load_head(name_or_path: str | Path = DEFAULT_HEAD) -> Head:
    """A bundled head by its name, or any head by the path of its profile."""
    return read_profile(name_or_path).head()


def read_profile(name_or_path: str | Path) -> Profile:
    path = find("head", name_or_path, "config/heads")
    with located(path):
        if path.suffix in (".urdf", ".xacro"):
            raise InputError("this is a URDF, not a profile; 'icu head init' makes one from it")
        data = read_yaml(path)
    return _profile(data, path)


def parse_profile(text: str, path: Path) -> Profile:
    with located(path):
        data = parse_yaml(text)
    return _profile(data, path)


def _profile(data: Any, path: Path) -> Profile:
    with located(path):
        # Before the keys are checked, since a later format would have other ones.
        if isinstance(data, dict) and data.get("version", VERSION) != VERSION:
            raise InputError(f"version must be {VERSION}, not {data['version']!r}")
        top = Section(data, (*_KEYS, *FEATURES, "joints", "controllers", *_EXTRAS))
        if "urdf" not in top and "urdf_topic" not in top:
            raise top.error("urdf", "is missing")
        args = _named(top, data, "xacro_args")
        return Profile(
            path,
            _anatomy(top, data),
            path.parent / Path(top.text("urdf")).expanduser() if "urdf" in top else None,
            {name: str(older_meaning(data["xacro_args"][name])) for name in args},
            topic_name(top.text("urdf_topic")) if "urdf_topic" in top else "",
        )


def topic_name(name: str) -> str:
    if not _TOPIC.fullmatch(str(name)):
        raise InputError(f"'{name}' is not a valid topic name")
    return name


def _anatomy(top: Section, data: dict[str, object]) -> Anatomy:
    joints, controllers = _named(top, data, "joints"), _named(top, data, "controllers")
    gestures = _named(top, data, "gestures")
    for topic in controllers:
        if not controllers.texts(topic):
            raise controllers.error(topic, "has no joints")
    return Anatomy(
        gaze_links=top.texts("gaze_links"),
        forward=top.text("forward", choices=AXES),
        neck=top.texts("neck"),
        camera_link=top.text("camera", ""),
        lids=_features(top, "lids"),
        lower_lids=_features(top, "lower_lids"),
        brows=_features(top, "brows"),
        whiskers=_features(top, "whiskers"),
        limits={name: _limits(joints.section(name, LIMITS)) for name in joints},
        controllers={topic_name(topic): controllers.texts(topic) for topic in controllers},
        waist=top.text("waist", ""),
        jaw=tuple(map(_jaw, top.sections("jaw", ("joint", "closed", "open")))),
        gestures={_gesture_name(name): _keyframes(gestures, name) for name in gestures},
    )


def _named(top: Section, data: dict[str, object], key: str) -> Section:
    """A section whose keys are names of the user's own."""
    members = data.get(key)
    return top.section(key, members if isinstance(members, dict) else ())


def _limits(given: Section) -> dict[str, float]:
    rates = ("velocity", "acceleration")
    return {
        key: given.number(key, low=1e-3) if key in rates else given.number(key) for key in given
    }


def _features(top: Section, key: str) -> tuple[Feature, ...]:
    features = []
    for item in top.sections(key, ("joint", *FEATURES[key])):
        low, neutral, high = FEATURES[key]
        middle = item.number(neutral)
        feature = Feature(item.text("joint"), item.number(low), middle, item.number(high, middle))
        if feature.slope(-1) * feature.slope(1) < 0:
            raise item.error(neutral, f"must lie between {low} and {high}")
        features.append(feature)
    return tuple(features)


def _jaw(item: Section) -> Feature:
    closed = item.number("closed")
    return Feature(item.text("joint"), closed, closed, item.number("open"))


def _gesture_name(name: str) -> str:
    if not name.isidentifier():
        raise InputError(f"a gesture's name must be one word, such as head_tilt, not {name!r}")
    return name


def _keyframes(gestures: Section, name: str) -> tuple[Keyframe, ...]:
    angles, levels = ("pan_deg", "tilt_deg", "roll_deg"), Keyframe._fields[4:]
    frames = [Keyframe(0.0)]
    for item in gestures.sections(name, ("t", *angles, *levels)):
        t = item.number("t", low=0.05, high=LONGEST_GESTURE)
        if t < frames[-1].t + 0.01:
            raise item.error("t", f"must be later than the keyframe before, at {frames[-1].t:g}")
        turns = (math.radians(item.number(key, 0, -90, 90)) for key in angles)
        frames.append(Keyframe(t, *turns, *(item.number(key, 0, -1, 1) for key in levels)))
    if len(frames) == 1:
        raise gestures.error(name, "has no keyframes")
    if any(frames[-1][1:]):
        frames.append(Keyframe(frames[-1].t + RETURN))
    return tuple(frames[1:])
