"""A tree of frames over time: what tf2 does, without needing it."""

import math
from bisect import bisect_left
from dataclasses import dataclass, field

from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Pose
from icu_gaze.core.stamps import MAX_SKEW

HISTORY = 10.0  # seconds, as in tf2
STALE_AFTER = 1.5  # seconds without an update, after which a displaced static transform returns
FORGET_AFTER = 60.0  # seconds without an update; ROS4HRI makes new frames for each passer-by


@dataclass(eq=False, kw_only=True)
class StampedPoses:
    """Interpolates between the poses that it was given, and holds the nearest beyond them."""

    stamps: list[float] = field(default_factory=list)
    poses: list[Pose] = field(default_factory=list)

    def add(self, stamp: float, pose: Pose, memory: float = HISTORY) -> None:
        stamps, poses = self.stamps, self.poses
        if not stamps or stamp > stamps[-1]:
            stamps.append(stamp)
            poses.append(pose)
        else:
            at = bisect_left(stamps, stamp)
            place = slice(at, at + (stamps[at] == stamp))
            stamps[place], poses[place] = [stamp], [pose]
        while stamps[0] < stamp - memory < math.inf:
            del stamps[0], poses[0]

    def at(self, stamp: float) -> Pose:
        after = bisect_left(self.stamps, stamp)
        if after == 0:
            return self.poses[0]
        if after == len(self.stamps):
            return self.poses[-1]
        start, end = self.stamps[after - 1 : after + 1]
        return self.poses[after - 1].toward(self.poses[after], (stamp - start) / (end - start))


@dataclass(eq=False)
class _Link(StampedPoses):
    """The transforms from one parent to one child. A static one has the stamp infinity."""

    parent: str
    received: float = math.inf

    @property
    def is_static(self) -> bool:
        return self.stamps[-1] == math.inf

    def is_stale(self, now: float) -> bool:
        return self.received < now - STALE_AFTER


class Transforms:
    """A tree of frames. It interpolates between samples, and holds the nearest beyond them.

    When two publishers conflict, by giving a frame two parents or by closing a loop, the newest
    transform wins, so the tree recovers once the wrong publisher stops. A static transform is
    published only once, so one that was displaced is kept, and restored when the other goes stale.
    """

    def __init__(self) -> None:
        self._links: dict[str, _Link] = {}
        self._static: dict[tuple[str, str], _Link] = {}
        self._displaced: dict[str, _Link] = {}

    def add(
        self,
        parent: str,
        child: str,
        pose: Pose,
        stamp: float = math.inf,
        received: float | None = None,
    ) -> str:
        """Without a stamp, the transform is static. Returns its conflict with the tree, if any.

        `received` is when it arrived, which for a future-dated one is well before its stamp.
        """
        now = stamp if received is None else received
        link, conflict = self._links.get(child), ""
        if stamp == math.inf:
            link = self._static.setdefault((parent, child), _Link(parent))
            self._displaced.pop(child, None)
        # After the clock jumps back, a sample from before the jump would stay the latest.
        elif link is None or link.parent != parent or stamp < link.stamps[-1] - MAX_SKEW:
            self._keep_since(stamp - FORGET_AFTER)
            link = _Link(parent)
        link.add(stamp, pose)
        link.received = now
        if link is not self._links.get(child):
            conflict = self._attach(child, link, now)
        if self._displaced and stamp < math.inf:
            self._restore(now)
        return conflict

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
        conflict, old = "", self._links.pop(child, None)
        if old and old.parent != link.parent:
            conflict = f"the parent of '{child}' changed from '{old.parent}' to '{link.parent}'"
        elif old and old.is_static != link.is_static:
            conflict = f"the transform to '{child}' is on both /tf and /tf_static"
        if old and old.is_static and not link.is_static:
            self._displaced.setdefault(child, old)
        if loop := self._loop(link.parent, child):
            conflict = f"the transform from '{link.parent}' to '{child}' closes a loop of frames"
            cut_at = max(loop, key=lambda frame: self._cut_priority(self._links[frame], link, now))
            if (cut := self._links.pop(cut_at)).is_static:
                self._displaced[cut_at] = cut
        self._links[child] = link
        return conflict

    def _loop(self, parent: str, child: str) -> list[str]:
        """The frames whose links would lead from `child`'s new parent back to it."""
        above = self._ancestry(parent)
        return above[: above.index(child)] if child in above else []

    def _cut_priority(self, link: _Link, new: _Link, now: float) -> tuple[bool, bool, float]:
        """The link of a loop that ranks highest is removed.

        Stale links go first, then those of the other kind (static or dynamic) than the `new` one.
        Among static links the newest goes, and among dynamic ones the least recently updated.
        """
        order = [*self._static.values()].index(link) if link.is_static else -link.received
        return link.is_stale(now), link.is_static != new.is_static, order

    def _restore(self, now: float) -> None:
        """Put back each displaced static transform whose conflict has gone stale."""
        for child, link in list(self._displaced.items()):
            current, loop = self._links.get(child), self._loop(link.parent, child)
            breaks_loop = not loop or any(self._links[frame].is_stale(now) for frame in loop)
            if breaks_loop and (current is None or current.is_stale(now)):
                self._attach(child, self._displaced.pop(child), now)

    def _keep_since(self, stamp: float) -> None:
        self._links = {c: link for c, link in self._links.items() if link.stamps[-1] >= stamp}

    def _branches(self, target: str, source: str) -> tuple[list[str], list[str]]:
        """The frames from each end up to their common ancestor, without it."""
        down, up = self._ancestry(target), self._ancestry(source)
        if down[-1] != up[-1]:
            raise InputError(f"no transform from '{source}' to '{target}'", "no_transform")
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
