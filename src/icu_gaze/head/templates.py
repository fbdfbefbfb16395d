"""Heads made from a few measurements, for builders who have no URDF."""

from dataclasses import dataclass
from xml.etree import ElementTree

from icu_gaze.config.resources import share
from icu_gaze.config.yaml_files import read_yaml
from icu_gaze.config.yaml_text import yaml_text
from icu_gaze.core.errors import InputError
from icu_gaze.head.xacro_files import expand

USUAL = {  # the eyes' spacing, the camera's height above them, and whether it turns with the head
    "pan_tilt": (0.065, 0.0, True),
    "eyes": (0.065, 0.04, False),
    "eyes_on_neck": (0.065, 0.04, True),
    "screen": (0.1, 0.1, False),
}
RANGES = {
    "height": (0.1, 3.0),
    "eye_spacing": (0.02, 1.0),
    "camera_ahead": (-1.5, 1.5),
    "camera_left": (-1.5, 1.5),
    "camera_above": (-1.5, 1.5),
}


@dataclass(frozen=True)
class Measurements:
    """In metres. The camera's place is taken from between the eyes, as the head sees it."""

    height: float
    eye_spacing: float
    camera_ahead: float
    camera_left: float
    camera_above: float
    camera_moves: bool
    jaw: bool = False

    def __post_init__(self) -> None:
        for name, (low, high) in RANGES.items():
            if not low <= (metres := getattr(self, name)) <= high:
                cure = "; give it in metres" if abs(metres) > high else ""
                raise InputError(
                    f"{name.replace('_', ' ')} must be from {low:g} to {high:g} m, "
                    f"not {metres:g}{cure}"
                )

    @staticmethod
    def usual(kind: str) -> "Measurements":
        spacing, above, moves = USUAL[kind]
        return Measurements(1.4, spacing, 0.0, 0.0, above, moves)


def urdf(kind: str, sizes: Measurements) -> str:
    if sizes.jaw and kind not in ("eyes_on_neck", "screen"):
        raise InputError(f"{kind} has no jaw: choose eyes_on_neck")
    if sizes.camera_moves and kind in ("eyes", "screen"):
        raise InputError(f"{kind} has no neck that could move a camera")
    arguments = {
        "kind": kind,
        "height": sizes.height,
        "spacing": sizes.eye_spacing,
        "jaw": sizes.jaw or kind == "screen",
        "camera": f"{sizes.camera_ahead} {sizes.camera_left} {sizes.camera_above}",
        "camera_moves": sizes.camera_moves,
    }
    text = expand(share() / "urdf/kit.urdf.xacro", {k: str(v) for k, v in arguments.items()})
    robot = ElementTree.fromstring(text)
    ElementTree.indent(robot)
    return ElementTree.tostring(robot, "unicode", xml_declaration=False) + "\n"


def profile(kind: str, sizes: Measurements, urdf_name: str) -> str:
    parts = read_yaml(share() / "config/heads/screen.yaml") | {"urdf": urdf_name}
    if kind != "screen":
        jaw = parts.pop("jaw")
        parts = {k: v for k, v in parts.items() if k not in ("lids", "brows", "whiskers", "joints")}
        parts["neck"] = [] if kind == "eyes" else ["neck_pan", "neck_tilt"]
        if kind == "pan_tilt":
            parts["gaze_links"] = ["face"]
        else:
            parts |= {"lids": _lids("upper", 1.3), "lower_lids": _lids("lower", 0.7)}
        if sizes.jaw:
            parts["jaw"] = jaw
    text = yaml_text(parts, default_flow_style=None, allow_unicode=True)
    return f"# Written by `icu head new {kind}`. docs/heads.md explains each key.\n{text}"


def _lids(which: str, closed: float) -> list[dict[str, object]]:
    return [
        {"joint": f"{side}_{which}_lid", "closed": closed, "open": 0, "wide": -0.3}
        for side in ("left", "right")
    ]
