"""Robots that bring their own joints, camera, microphones and loudspeaker."""

from dataclasses import replace
from importlib import import_module
from typing import Protocol

from icu_gaze.config import param_files
from icu_gaze.config.catalog import STAGES
from icu_gaze.config.resources import share
from icu_gaze.hardware.bodies import Joints
from icu_gaze.head.model import Head
from icu_gaze.live.shots import Images
from icu_gaze.live.sound_source import Ears
from icu_gaze.session.settings import Settings
from icu_gaze.session.speech import Speaker


class RobotDriver(Protocol):
    """What an adapter's `connect(head, daemon)` gives. Each part outlasts a loss of the robot."""

    servos: Joints
    images: Images
    ears: Ears
    speaker: Speaker

    def close(self) -> None:
        """Leave the robot as it was found."""


def open_driver(name: str, head: Head, daemon: object) -> RobotDriver:
    """It is loaded by name, so that nothing else depends on a maker's SDK."""
    driver: RobotDriver = import_module(f"icu_gaze.integrations.{name}").connect(head, daemon)
    return driver


def with_defaults(settings: Settings, name: str) -> Settings:
    """The driver's own parameters lie under those that the user chose."""
    if not name:
        return settings
    file = share() / "config" / "drivers" / f"{name}.yaml"
    defaults = {node: param_files.given(file, node) for node in ("perception", *STAGES)}
    return replace(settings, recorded=defaults)
