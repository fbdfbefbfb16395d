"""A tree of frames over time: what tf2 does, without needing it."""

import math
from bisect import bisect_left
from dataclasses import dataclass, field

from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Pose
from icu_gaze.core.stamps import MAX_SKEW

HISTORY = 10.0  # seconds, as in tf2
SILENT = 1.5  # seconds, after which a link gives way to a static one that it had ousted
GONE = 60.0  # seconds of silence; a ROS4HRI stack makes new frames for each passer-by


class MissingTransformError(InputError):
    """No chain of transforms joins two frames."""


@dataclass(eq=False)
class _Link:
    parent: str
    stamps: list[float] = field(default_factory=list)
    poses: list[Pose] = field(default_factory=list)
    heard: float = math.inf

    @property
    def is_static(self) -> bool:
        return self.stamps[-1] == math.inf

    def is_silent(self, now: float) -> bool:
        return self.heard < now - SILENT

    def add(self, stamp: float, pose: Pose) -> None:
        stamps, poses = self.stamps, self.poses
        if not stamps or stamp > stamps[-1]:
            stamps.append(stamp)
            poses.append(pose)
        else:
            at = bisect_left(stamps, stamp)
            place = slice(at, at + (stamps[at] == stamp))
            stamps[place], poses[place] = [stamp], [pose]
        while stamps[0] < stamp - HISTORY < math.inf:
            del stamps[0], poses[0]

    def at(self, stamp: float) -> Pose:
        after = bisect_left(self.stamps, stamp)
        if after == 0:
            return self.poses[0]
        if after == len(self.stamps):
            return self.poses[-1]
        start, end = self.stamps[after - 1 : after + 1]
        return self.poses[after - 1].toward(self.poses[after], (stamp - start) / (end - start))


class Transforms:
    """A tree of frames. It interpolates between samples, and holds the nearest beyond them.

    A transform that contradicts the tree wins, so whatever keeps coming mends it. Nobody sends a
    static one again, so that comes back by itself when its rival falls silent.
    """

    def __init__(self) -> None:
        self._links: dict[str, _Link] = {}
        self._static: dict[tuple[str, str], _Link] = {}
        self._ousted: dict[str, _Link] = {}

    def add(
        self,
        parent: str,
        child: str,
        pose: Pose,
        stamp: float = math.inf,
        heard: float | None = None,
    ) -> str:
        """Without a stamp, the transform is static. Returns the contradiction, if it is one.

        `heard` is when it came, which for a post-dated one is well before its stamp.
        """
        now = stamp if heard is None else heard
        link, clash = self._links.get(child), ""
        if stamp == math.inf:
            link = self._static.setdefault((parent, child), _Link(parent))
            self._ousted.pop(child, None)
        # A much later sample was in flight when time jumped back, and would stay the latest.
        elif link is None or link.parent != parent or stamp < link.stamps[-1] - MAX_SKEW:
            self._keep_since(stamp - GONE)
            link = _Link(parent)
        link.add(stamp, pose)
        link.heard = now
        if link is not self._links.get(child):
            clash = self._attach(child, link, now)
        if self._ousted and stamp < math.inf:
            self._restore(now)
        return clash

    def forget_history(self) -> None:
        """Keep only the static transforms, which nobody will send again."""
        self._keep_since(math.inf)

    def parent(self, frame: str) -> str:
        """Empty for a root, or an unknown frame."""
        return self._links[frame].parent if frame in self._links else ""

    def connects(self, frame: str, other: str) -> bool:
        return self._ancestry(frame)[-1] == self._ancestry(other)[-1]

    def fixed_frame(self, chosen: str, root: str, prefix: str = "") -> str:
        """The chosen frame; if none is, `odom` where there is one, else the URDF's `root`."""
        joined = (f for f in (f"{prefix}odom", "odom") if self.connects(f, prefix + root))
        return chosen or next(joined, prefix + root)

    def hangs_from(self, frame: str, ancestor: str) -> bool:
        return ancestor in self._ancestry(frame)

    def lookup(self, target: str, source: str, stamp: float = math.inf) -> Pose:
        """The pose of `source` in `target`; without a stamp, the latest."""
        down, up = self._branches(target, source)
        return self._compose(down, stamp).inverse() @ self._compose(up, stamp)

    def known_until(self, target: str, source: str) -> float:
        """The latest time at which `lookup` has a sample for every link. Infinite if static."""
        down, up = self._branches(target, source)
        return min((self._links[frame].stamps[-1] for frame in down + up), default=math.inf)

    def _attach(self, child: str, link: _Link, now: float) -> str:
        clash, old = "", self._links.pop(child, None)
        if old and old.parent != link.parent:
            clash = f"the parent of '{child}' changed from '{old.parent}' to '{link.parent}'"
        elif old and old.is_static != link.is_static:
            clash = f"the transform to '{child}' is on both /tf and /tf_static"
        if old and old.is_static and not link.is_static:
            self._ousted.setdefault(child, old)
        if loop := self._loop(link.parent, child):
            clash = f"the transform from '{link.parent}' to '{child}' closes a loop of frames"
            weakest = max(loop, key=lambda frame: self._weakness(self._links[frame], link, now))
            if (cut := self._links.pop(weakest)).is_static:
                self._ousted[weakest] = cut
        self._links[child] = link
        return clash

    def _loop(self, parent: str, child: str) -> list[str]:
        """The frames whose links would lead from `child`'s new parent back to it."""
        above = self._ancestry(parent)
        return above[: above.index(child)] if child in above else []

    def _weakness(self, link: _Link, rival: _Link, now: float) -> tuple[bool, bool, float]:
        """A silent link goes first. Else the kinds take turns until the newest static is out."""
        doubt = [*self._static.values()].index(link) if link.is_static else -link.heard
        return link.is_silent(now), link.is_static != rival.is_static, doubt

    def _restore(self, now: float) -> None:
        for child, link in list(self._ousted.items()):
            rival, loop = self._links.get(child), self._loop(link.parent, child)
            opens = not loop or any(self._links[frame].is_silent(now) for frame in loop)
            if opens and (rival is None or rival.is_silent(now)):
                self._attach(child, self._ousted.pop(child), now)

    def _keep_since(self, stamp: float) -> None:
        self._links = {c: link for c, link in self._links.items() if link.stamps[-1] >= stamp}

    def _branches(self, target: str, source: str) -> tuple[list[str], list[str]]:
        """The frames from each end up to their common ancestor, without it."""
        down, up = self._ancestry(target), self._ancestry(source)
        if down[-1] != up[-1]:
            raise MissingTransformError(
                f"no transform from '{source}' to '{target}'", "no_transform"
            )
        return [f for f in down if f not in up], [f for f in up if f not in down]

    def _ancestry(self, frame: str) -> list[str]:
        frames = [frame]
        while (link := self._links.get(frames[-1])) and link.parent != frames[-1]:
            frames.append(link.parent)
        return frames

    def _compose(self, frames: list[str], stamp: float) -> Pose:
        pose = Pose()
        for frame in frames:
            pose = self._links[frame].at(stamp) @ pose
        return pose
