"""A node's head, whose URDF may be a file or may arrive on a topic."""

from pathlib import Path
from typing import Any

from std_msgs.msg import String

from icu_gaze.config.yaml_files import read_yaml
from icu_gaze.config.yaml_text import yaml_text
from icu_gaze.core.errors import InputError
from icu_gaze.head.model import Head
from icu_gaze.head.profile import read_profile
from icu_gaze.ros.runtime.node import LATCHED, IcuNode


class HeadSource:
    """Holds a node's head, once its URDF is known."""

    def __init__(self, node: IcuNode[Any], name_or_path: str | Path) -> None:
        self._node = node
        self.profile = read_profile(name_or_path)
        self._written = read_yaml(self.profile.path)
        self.topic = self.profile.urdf_topic
        """Where the URDF comes from; empty for a file."""
        self.head: Head | None = None
        """None until the URDF arrives. A different URDF later on makes a new head."""
        if self.topic:
            node.health.report(
                "head", f"waiting for the URDF on {self.topic}", "no_urdf", quiet=True
            )
            node.listen(String, self.topic, self._describe, LATCHED)
        else:
            self.head = self.profile.head()

    @property
    def profile_text(self) -> str:
        """As it was at the start, whatever has happened to the file."""
        return yaml_text(self._written)

    def _describe(self, message: String) -> None:
        if self.head and self.head.robot.xml == message.data:
            return
        self._node.health.clear("head")
        try:
            self.head = self.profile.head(message.data)
        except InputError as error:
            problem = f"the URDF on {self.topic}: {error}"
            self._node.health.report("head", problem, error.code, error=True)
