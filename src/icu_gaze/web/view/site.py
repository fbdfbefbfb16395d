"""The view's server with its page, whatever runs the robot."""

from pathlib import Path

from icu_gaze.config import param_files
from icu_gaze.config.catalog import STAGES
from icu_gaze.config.resources import share
from icu_gaze.web import access
from icu_gaze.web.access import ViewNodeParams
from icu_gaze.web.view.command_gate import CommandGate, RobotLink
from icu_gaze.web.view.page import Page
from icu_gaze.web.view.server import Server
from icu_gaze.web.view.snapshot import Snapshot

IDLE_PERIOD = 0.5  # seconds between looks for a browser


class Site:
    """It is served on `params.port` or the next free one. Its owner fills the snapshot."""

    def __init__(self, params: ViewNodeParams, robot: RobotLink, urdf_folder: Path | None) -> None:
        listener = access.listen(params.host, params.port)
        address, self.port = listener.getsockname()[:2]
        self.url, self.snapshot = access.url(address, self.port), Snapshot()
        read_only = params.read_only or access.is_read_only(address, params.allow_control)
        self.gate = CommandGate(robot, read_only)
        self.server = Server(listener, access.own_names(params.host, params.names))
        self.page = Page(self.server, self.gate, self.snapshot, _personas(), urdf_folder)

    @property
    def announcement(self) -> str:
        return f"The view is at {self.url}{', read-only' if self.gate.read_only else ''}"


def _personas() -> dict[str, dict[str, dict[str, object]]]:
    return {
        file.stem: {node: values for node in STAGES if (values := param_files.given(file, node))}
        for file in sorted((share() / "config" / "personas").glob("*.yaml"))
    }
