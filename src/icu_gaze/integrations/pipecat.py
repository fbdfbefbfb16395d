"""A face for a Pipecat agent. docs/conversation.md shows where its two processors go."""

from collections.abc import Awaitable, Callable
from typing import Any

import numpy as np
from pipecat.adapters.llm.schemas.function_schema import FunctionSchema
from pipecat.frames import frames
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor

from icu_gaze import Robot, Runner
from icu_gaze.integrations.voice_agent import ROOM, VoiceAgent

STATES = {
    frames.UserStartedSpeakingFrame: "listening",
    frames.UserStoppedSpeakingFrame: "thinking",
    frames.BotStartedSpeakingFrame: "speaking",
    frames.BotStoppedSpeakingFrame: "listening",
}
ROOM_PERIOD = 0.2  # seconds


class Face:
    """With a `context`, the room is kept in it. Without `gate`, the agent hears all speech."""

    def __init__(
        self, robot: Robot | Runner, context: LLMContext | None = None, *, gate: bool = True
    ) -> None:
        self._robot, self._context, self._agent = robot, context, VoiceAgent(robot, gate)
        self._room_due = 0.0

    def input(self) -> FrameProcessor:
        """It goes right after the transport's input."""
        return _Tap(self._hear)

    def output(self) -> FrameProcessor:
        """It goes right after the transport's output, which passes audio on as it plays it."""
        return _Tap(self._follow)

    def tools(self, llm: Any) -> list[FunctionSchema]:
        """Lets that service look, nod and feel. Put the schemas among the context's tools."""

        async def call(params: Any) -> None:
            await params.result_callback(self._robot.call(params.function_name, params.arguments))

        schemas = []
        for tool in (each["function"] for each in self._robot.tools()):
            llm.register_function(tool["name"], call)
            takes = (tool["parameters"][key] for key in ("properties", "required"))
            schemas.append(FunctionSchema(tool["name"], tool["description"], *takes))
        return schemas

    async def _hear(self, frame: frames.Frame) -> None:
        if isinstance(frame, frames.InputAudioRawFrame):
            frame.audio = b"".join(self._agent.admit(frame.audio))
            frame.num_frames = len(frame.audio) // (2 * frame.num_channels)
        if self._context is not None and self._robot.time() >= self._room_due:
            self._room_due = self._robot.time() + ROOM_PERIOD
            _keep_room(self._context, self._agent.room())

    async def _follow(self, frame: frames.Frame) -> None:
        if isinstance(frame, frames.OutputAudioRawFrame):
            first_channel = np.frombuffer(frame.audio, "<i2")[:: frame.num_channels]
            self._robot.lip_sync(first_channel, frame.sample_rate)
        elif isinstance(frame, frames.InterruptionFrame):
            self._robot.hush()
        elif isinstance(frame, frames.EndFrame | frames.CancelFrame):
            self._agent.close()
        elif state := STATES.get(type(frame)):
            self._agent.enter(state)


class _Tap(FrameProcessor):  # type: ignore[misc]
    def __init__(self, see: Callable[[frames.Frame], Awaitable[None]]) -> None:
        super().__init__()
        self._see = see

    async def process_frame(self, frame: frames.Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if direction == FrameDirection.DOWNSTREAM:
            await self._see(frame)
        await self.push_frame(frame, direction)


def _keep_room(context: LLMContext, room: str) -> None:
    """As one message, after the instructions."""
    messages = context.messages
    own = [each for each in messages if isinstance(each, dict) and each.get("role") == "system"]
    if kept := next((each for each in own if str(each.get("content")).startswith(ROOM)), None):
        kept["content"] = room
    else:
        place = int(bool(own) and messages[0] is own[0])
        message = {"role": "system", "content": room}
        context.set_messages([*messages[:place], message, *messages[place:]])
