"""Head profiles: the YAML files that say which parts of a URDF make a head."""

import math
from collections.abc import Mapping
from dataclasses import astuple, dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from icu_gaze.config.params import is_topic_name
from icu_gaze.config.resources import find
from icu_gaze.config.yaml_files import between, checked_file, read_yaml, yaml_1_1_meaning
from icu_gaze.config.yaml_text import parse_yaml
from icu_gaze.core.errors import InputError, located
from icu_gaze.core.gestures import Keyframe
from icu_gaze.head.model import Anatomy, Feature, Head
from icu_gaze.head.urdf import Robot, read_robot

DEFAULT_HEAD = "bit"
LONGEST_GESTURE = 10.0  # seconds
RETURN = 0.3  # seconds from a gesture's last keyframe back to the gaze
CLOSEST_KEYFRAMES = 0.01  # seconds
FEATURES = {
    "lids": ("closed", "open", "wide"),
    "lower_lids": ("closed", "open", "wide"),
    "brows": ("lowered", "neutral", "raised"),
    "whiskers": ("lowered", "neutral", "raised"),
    "antennas": ("lowered", "neutral", "raised"),
}
Rate = Annotated[float, between(1e-3)]
Degrees = Annotated[float, between(-90, 90)]
Level = Annotated[float, between(-1, 1)]


@dataclass(frozen=True)
class _Limits:
    lower: float | None = None
    upper: float | None = None
    velocity: Rate | None = None
    acceleration: Rate | None = None
    rest: float | None = None


@dataclass(frozen=True)
class _Jaw:
    joint: str
    closed: float
    open: float


@dataclass(frozen=True)
class _Lid(_Jaw):
    wide: float | None = None


@dataclass(frozen=True)
class _Brow:
    joint: str
    lowered: float
    neutral: float
    raised: float | None = None


@dataclass(frozen=True)
class _Keyframe:
    t: Annotated[float, between(0.05, LONGEST_GESTURE)]
    pan_deg: Degrees = 0.0
    tilt_deg: Degrees = 0.0
    roll_deg: Degrees = 0.0
    lids: Level = 0.0
    brows: Level = 0.0
    whiskers: Level = 0.0
    jaw: Level = 0.0


@dataclass(frozen=True)
class _File:
    forward: Literal["+x", "+y", "+z", "-x", "-y", "-z"]
    urdf: str | None = None
    urdf_topic: str | None = None
    driver: Literal["reachy_mini"] | None = None  # a profile is data, so it names no module
    xacro_args: Mapping[str, Any] = field(default_factory=dict)
    gaze_links: tuple[str, ...] = ()
    neck: tuple[str, ...] = ()
    camera: str = ""
    waist: str = ""
    lids: tuple[_Lid, ...] = ()
    lower_lids: tuple[_Lid, ...] = ()
    brows: tuple[_Brow, ...] = ()
    whiskers: tuple[_Brow, ...] = ()
    antennas: tuple[_Brow, ...] = ()
    jaw: tuple[_Jaw, ...] = ()
    joints: Mapping[str, _Limits] = field(default_factory=dict)
    controllers: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    gestures: Mapping[str, tuple[_Keyframe, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class Profile:
    """A head profile that has been read, before it is joined with its URDF."""

    path: Path
    anatomy: Anatomy
    urdf: Path | None
    xacro_args: dict[str, str]
    urdf_topic: str
    """Where nodes get the URDF, if not from the file."""
    driver: str = ""
    """The adapter through which a `Runner` reaches the robot, if it has one."""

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
        return _profile(read_yaml(path), path)


def parse_profile(text: str, path: Path) -> Profile:
    with located(path):
        return _profile(parse_yaml(text), path)


def _profile(data: object, path: Path) -> Profile:
    file = checked_file(data, _File)
    if file.urdf is None and file.urdf_topic is None:
        raise InputError("urdf is missing")
    return Profile(
        path,
        _anatomy(file),
        None if file.urdf is None else path.parent / Path(file.urdf).expanduser(),
        {name: str(yaml_1_1_meaning(value)) for name, value in file.xacro_args.items()},
        "" if file.urdf_topic is None else topic_name(file.urdf_topic),
        file.driver or "",
    )


def topic_name(name: str) -> str:
    if not is_topic_name(name[1:] if name.startswith("~/") else name):
        raise InputError(f"'{name}' is not a valid topic name")
    return name


def _anatomy(file: _File) -> Anatomy:
    for topic, joints in file.controllers.items():
        if not joints:
            raise InputError(f"controllers.{topic} has no joints")
    return Anatomy(
        gaze_links=file.gaze_links,
        forward=file.forward,
        neck=file.neck,
        camera_link=file.camera,
        limits={
            name: {key: value for key, value in vars(given).items() if value is not None}
            for name, given in file.joints.items()
        },
        controllers={topic_name(topic): joints for topic, joints in file.controllers.items()},
        waist=file.waist,
        jaw=tuple(Feature(each.joint, each.closed, each.closed, each.open) for each in file.jaw),
        gestures={name: _keyframes(name, frames) for name, frames in file.gestures.items()},
        **{key: _features(key, getattr(file, key)) for key in FEATURES},
    )


def _features(key: str, entries: tuple[_Lid | _Brow, ...]) -> tuple[Feature, ...]:
    features = []
    for i, (joint, low, neutral, high) in enumerate(map(astuple, entries)):
        features.append(feature := Feature(joint, low, neutral, neutral if high is None else high))
        if feature.slope(-1) * feature.slope(1) < 0:
            raise InputError(
                "{0}[{1}].{3} must lie between {2} and {4}".format(key, i, *FEATURES[key])
            )
    return tuple(features)


def _keyframes(name: str, entries: tuple[_Keyframe, ...]) -> tuple[Keyframe, ...]:
    if not name.isidentifier():
        raise InputError(f"a gesture's name must be one word, such as head_tilt, not {name!r}")
    if not entries:
        raise InputError(f"gestures.{name} has no keyframes")
    frames: list[Keyframe] = []
    for i, (t, pan, tilt, roll, *levels) in enumerate(map(astuple, entries)):
        if frames and t < frames[-1].t + CLOSEST_KEYFRAMES:
            before = f"the keyframe before, at {frames[-1].t:g}"
            raise InputError(f"gestures.{name}[{i}].t must be later than {before}")
        frames.append(Keyframe(t, *map(math.radians, (pan, tilt, roll)), *levels))
    if any(frames[-1][1:]):
        frames.append(Keyframe(frames[-1].t + RETURN))
    return tuple(frames)
