"""A face on a display: the joints as the few numbers that screen.html draws, and their server."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Condition

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import ServerConnection

from icu_gaze.config.params import RobotParams, integer, number, switch, text
from icu_gaze.core.focus import Focus
from icu_gaze.core.geometry import Vec3, clamp, easing
from icu_gaze.head.model import Feature, Head
from icu_gaze.web import access
from icu_gaze.web.serving import start_server

SETTLING = 0.25  # seconds in which the allowance for a flat face follows a change of viewers


@dataclass(frozen=True)
class ScreenNodeParams(RobotParams):
    """All parameters of the `screen` node."""

    host: str = text("127.0.0.1", "The address to serve on; 0.0.0.0 is all.", read_only=True)
    port: int = integer(8090, 0, 65535, "If it is busy, the next; 0 for any.", read_only=True)
    names: str = text("", "More names that it is reached by, with spaces between.", read_only=True)
    open_browser: bool = switch(False, "Open the page, if there is a screen.", read_only=True)
    flatness: float = number(
        1, 0, 1, "", "How far the pupils are drawn for the viewers' place, as a flat face needs."
    )


def is_drawn(head: Head) -> bool:
    return "screen" in head.robot.links


class Drawing:
    """Turns joints into levels, and into the direction in which the pupils are drawn.

    Central pupils on a flat face look at the viewer, wherever that is. So the gaze is drawn as it
    differs from the viewers' mean direction.
    """

    def __init__(self, head: Head) -> None:
        self._head, self._time = head, 0.0
        self._seen_from = 0.0, 0.0

    def of(
        self, t: float, joints: Mapping[str, float], viewers: Sequence[Vec3], flatness: float
    ) -> dict[str, float]:
        head, face = self._head, self._head.face_in_root
        gaze = head.gaze(joints)
        into_face = face.orientation.inverse()
        yaw, pitch = into_face.rotate(gaze.direction).angles()
        ways = sum(((each - gaze.origin).unit() for each in viewers), Vec3())
        goal = into_face.rotate(ways).angles() if viewers else (0.0, 0.0)
        share, self._time = easing(max(t - self._time, 0.0), SETTLING), t
        aside, above = (a + (b - a) * share for a, b in zip(self._seen_from, goal, strict=True))
        self._seen_from = aside, above
        neck = {role: h.angle(joints[h.joint]) for role, h in head.neck.by_role.items()}
        return {
            "yaw": yaw - flatness * aside,
            "pitch": pitch - flatness * above,
            **{role: neck.get(role, 0.0) for role in ("pan", "tilt", "roll")},
            "lids": _level(head.lids, joints),
            "brows": _level(head.brows, joints),
            "smile": _level(head.whiskers, joints),
            "jaw": _level(head.jaw, joints),
        }


class Screen:
    """Serves the face. The page can only watch, under the view's rules of access."""

    def __init__(self, head: Head, params: ScreenNodeParams) -> None:
        self.params = params
        self.viewers: Sequence[Vec3] = ()
        """Where people's eyes are, in the URDF's root."""
        self.focus = Focus(0.0, "", Vec3())
        """It gives the emotion and the state, of which a drawing can show more than joints do."""
        self._drawing, self._latest, self._changed = Drawing(head), "", Condition()
        self._watchers, self._closed = 0, False
        names = access.own_names(params.host, params.names)
        listener = access.listen(params.host, params.port)
        self.url = access.url(*listener.getsockname()[:2])
        self._server = start_server(listener, names, self._feed, _file_for, "'unsafe-inline'")

    def show(self, t: float, joints: Mapping[str, float]) -> None:
        if self._watchers:
            levels = self._drawing.of(t, joints, self.viewers, self.params.flatness)
            (emotion, intensity), state = self.focus.shown, self.focus.conversation.state
            mood = {"emotion": emotion, "intensity": round(intensity, 3), "state": state}
            with self._changed:
                self._latest = json.dumps({name: round(x, 4) for name, x in levels.items()} | mood)
                self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._server.shutdown()

    def _feed(self, connection: ServerConnection) -> None:
        """A slow page misses what it has no time for, and holds up nothing else."""
        with self._changed:
            self._watchers += 1
        with suppress(ConnectionClosed):
            while not self._closed:
                with self._changed:
                    self._changed.wait(1.0)
                connection.send(self._latest or "{}")
        with self._changed:
            self._watchers -= 1


def _file_for(path: str) -> Path | None:
    return None if path == "/joints" else Path(__file__).with_suffix(".html")


def _level(features: Sequence[Feature], joints: Mapping[str, float]) -> float:
    for feature in features:
        offset = joints[feature.joint] - feature.neutral
        slope = feature.slope(1) if offset * feature.slope(1) > 0 else feature.slope(-1)
        return clamp(offset / slope, -1, 1) if slope else 0.0
    return 0.0
