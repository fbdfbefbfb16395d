"""The view's server with its page, whatever runs the robot."""

from pathlib import Path

from icu_gaze.config import param_files
from icu_gaze.config.catalog import STAGES
from icu_gaze.config.resources import share
from icu_gaze.web.access import Door
from icu_gaze.web.robot_socket import RobotSocket
from icu_gaze.web.view.command_gate import CommandGate, RobotLink
from icu_gaze.web.view.page import Page
from icu_gaze.web.view.server import Server
from icu_gaze.web.view.snapshot import Snapshot

IDLE_PERIOD = 0.5  # seconds between looks for a browser


class Site:
    """Its owner fills the snapshot."""

    def __init__(
        self,
        door: Door,
        robot: RobotLink,
        urdf_folder: Path | None,
        socket: RobotSocket | None = None,
    ) -> None:
        self.snapshot, self.gate = Snapshot(), CommandGate(robot, door.read_only)
        self.server = Server(door.listener, door.names, socket)
        self.page = Page(self.server, self.gate, self.snapshot, _personas(), urdf_folder)


def _personas() -> dict[str, dict[str, dict[str, object]]]:
    return {
        file.stem: {node: values for node in STAGES if (values := param_files.given(file, node))}
        for file in sorted((share() / "config" / "personas").glob("*.yaml"))
    }
