"""A face for a LiveKit agent. docs/conversation.md has an example."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from typing import Any

import numpy as np
from livekit import rtc
from livekit.agents import AgentSession, function_tool
from livekit.agents.voice import io

from icu_gaze import InputError, Robot, Runner
from icu_gaze.integrations.voice_agent import VoiceAgent

ROOM_ID = "icu_head.room"


def attach(session: AgentSession, robot: Robot | Runner, *, gate: bool = True) -> None:
    """Call it once the session has started. Without `gate`, the agent hears all speech."""
    if session.input.audio is None or session.output.audio is None:
        raise InputError("the session has no audio yet: call attach after session.start")
    agent, updates = VoiceAgent(robot, gate), set[asyncio.Task[None]]()
    session.input.audio = _Gate(session.input.audio, agent)
    session.output.audio = _Mouth(session.output.audio, robot)

    def follow(event: Any) -> None:
        agent.enter(event.new_state if event.new_state in ("thinking", "speaking") else "listening")

    def tell_of_the_room() -> None:
        updates.add(task := asyncio.create_task(_keep_room(session, agent.room())))
        task.add_done_callback(updates.discard)

    def hear(event: Any) -> None:
        if event.new_state == "speaking":
            tell_of_the_room()
            if session.agent_state == "listening":
                agent.enter("listening")

    tell_of_the_room()  # for a greeting, which comes before anyone has spoken
    session.on("agent_state_changed", follow)
    session.on("user_state_changed", hear)
    session.on("close", lambda _: agent.close())


def tools(robot: Robot | Runner) -> list[Any]:
    """For an `Agent`, so that it can look, nod and feel."""

    def tool(schema: dict[str, Any]) -> Any:
        async def call(raw_arguments: dict[str, object]) -> dict[str, str]:
            return robot.call(schema["name"], raw_arguments)

        return function_tool(call, raw_schema=schema)

    return [tool(each["function"]) for each in robot.tools()]


async def _keep_room(session: AgentSession, room: str) -> None:
    context = session.current_agent.chat_ctx.copy()
    context.items[:] = [item for item in context.items if item.id != ROOM_ID]
    context.add_message(role="system", content=room, id=ROOM_ID)
    await session.current_agent.update_chat_ctx(context)


class _Gate(io.AudioInput):  # type: ignore[misc]
    def __init__(self, source: io.AudioInput, agent: VoiceAgent) -> None:
        super().__init__(label="icu_head", source=source)
        self._agent, self._admitted = agent, deque[rtc.AudioFrame]()

    def __aiter__(self) -> AsyncIterator[rtc.AudioFrame]:
        return self

    async def __anext__(self) -> rtc.AudioFrame:
        if not self._admitted:
            frame = await anext(self.source)
            rate, channels = frame.sample_rate, frame.num_channels
            for data in self._agent.admit(bytes(frame.data)):
                self._admitted.append(
                    rtc.AudioFrame(data, rate, channels, len(data) // channels // 2)
                )
        return self._admitted.popleft()


class _Mouth(io.AudioOutput):  # type: ignore[misc]
    """A session pauses its voice at what may be an interruption, and may then go on."""

    def __init__(self, sink: io.AudioOutput, robot: Robot | Runner) -> None:
        pauses = io.AudioOutputCapabilities(pause=True)
        super().__init__(
            label="icu_head", capabilities=pauses, next_in_chain=sink, sample_rate=sink.sample_rate
        )
        self._robot, self._rate, self._is_paused = robot, 24000, False
        self._sound = bytearray()
        self.on("playback_finished", lambda _: self._sound.clear())

    async def capture_frame(self, frame: rtc.AudioFrame) -> None:
        await super().capture_frame(frame)
        mono = np.frombuffer(frame.data, "<i2")[:: frame.num_channels].tobytes()
        self._rate = frame.sample_rate
        self._sound += mono
        if not self._is_paused:
            self._robot.lip_sync(mono, self._rate)
        await self.next_in_chain.capture_frame(frame)

    def flush(self) -> None:
        super().flush()
        self.next_in_chain.flush()

    def clear_buffer(self) -> None:
        self._sound.clear()
        self._robot.hush()
        self.next_in_chain.clear_buffer()

    def pause(self) -> None:
        if not self._is_paused:
            unheard = 2 * round(self._robot.lip_sync(b"", self._rate) * self._rate)
            del self._sound[: max(0, len(self._sound) - unheard)]
            self._robot.hush()
        self._is_paused = True
        super().pause()

    def resume(self) -> None:
        if self._is_paused:
            self._robot.lip_sync(bytes(self._sound), self._rate)
        self._is_paused = False
        super().resume()
