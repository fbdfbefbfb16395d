"""What any voice agent needs of a head: a gate for its microphone, and states that follow it."""

from collections import deque
from threading import Timer
from typing import Any

from icu_gaze import Robot, RobotEvent, Runner

OPENS, SHUTS = 0.5, 0.35  # of `to_robot`; apart, so that a sentence is not chopped up
LEAD = 0.7  # seconds by which a voice may begin before lips are seen to move
HELD = 3.0  # seconds of sound that are kept until it is known whom they were for
LONGEST_THOUGHT = 15.0  # seconds, after which an agent that has not answered never will
ROOM = "What you see now, through the robot's eyes: "


class VoiceAgent:
    """One agent's link to a head. An adapter gives it the agent's audio and states."""

    def __init__(self, robot: Robot | Runner, gate: bool = True) -> None:
        self.robot, self._has_gate = robot, gate
        self._held: deque[tuple[float, bytes]] = deque()
        self._admitted: set[tuple[str, float | None]] = set()
        self._partner, self._state = "", "idle"
        self._giving_up = Timer(0, self.close)
        self._end = robot.on("disengaged", self._let_go)

    def admit(self, chunk: bytes) -> list[bytes]:
        """The microphone's next chunk in; what the agent may hear out.

        While speech may be for someone else, the agent hears silence. If it proves to be for the
        robot, the sound that was held back follows at once, so no first word is lost.
        """
        if self.robot.is_closed:
            return [chunk]
        now, speakers = self.robot.time(), self.robot.speakers()
        ours = [each for each in speakers if self._is_ours(each)]
        self._admitted = {(each.person, each.start) for each in ours}
        if ours:
            self._partner = max(ours, key=lambda each: each.to_robot or 0).person
        if ours or not self._has_gate or (not speakers and self._would_be_ours()):
            since = min((each.start or now for each in ours), default=now) - LEAD * bool(ours)
            held = [sound for at, sound in self._held if at >= since]
            self._held.clear()
            return [*held, chunk]
        self._held.append((now, chunk))
        while self._held[0][0] < now - HELD:
            self._held.popleft()
        return [bytes(len(chunk))]

    def enter(self, state: str) -> None:
        """`listening`, `thinking` or `speaking`. With nobody to listen to, the head is idle."""
        self._giving_up.cancel()
        if self.robot.is_closed:
            return
        partner = self._partner if self._partner in self.robot.engaged() else ""
        self._state = "idle" if state == "listening" and not partner else state
        self.robot.set_state(self._state, partner)
        if state == "thinking":
            self._giving_up = Timer(LONGEST_THOUGHT, self.enter, ["listening"])
            self._giving_up.daemon = True
            self._giving_up.start()

    def room(self) -> str:
        """For the model's context."""
        return ROOM + ("You cannot see." if self.robot.is_closed else self.robot.describe())

    def close(self) -> None:
        self._end()
        self._partner = ""
        self.robot.hush()
        self.enter("listening")

    def _is_ours(self, speech: RobotEvent) -> bool:
        if (speech.person, speech.start) in self._admitted:
            return (speech.to_robot or 0) >= SHUTS
        # During a long answer, `to_robot` is high even for someone who has turned to a friend.
        return (speech.to_robot or 0) >= OPENS and not any(
            each["id"] == speech.person and each["looking_at"]
            for each in self.robot.scene()["people"]
        )

    def _would_be_ours(self) -> bool:
        """A voice whose lips are not seen. Without eyes, or with one visitor, it always is."""
        seen: list[dict[str, Any]] = [p for p in self.robot.scene()["people"] if p["visible"]]
        are_chatting = any(each["looking_at"] for each in seen)
        return len(seen) < 2 or (any(each["looking"] for each in seen) and not are_chatting)

    def _let_go(self, event: RobotEvent) -> None:
        if event.person == self._partner and self._state == "listening":
            self.enter("listening")
