"""The example kiosk on the real Pipecat, with its own voice detector and scripted services."""

import asyncio
import runpy
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from integrations.visit import VOICE_RATE, check_answered_only_the_question, visit, voice
from pipecat.frames import frames
from pipecat.processors.frame_processor import FrameProcessor
from pipecat.services.stt_service import SegmentedSTTService
from pipecat.tests.utils import SleepFrame, run_test
from pipecat.transports.base_input import BaseInputTransport
from pipecat.transports.base_output import BaseOutputTransport
from pipecat.transports.base_transport import TransportParams
from pipecat.turns.user_stop import SpeechTimeoutUserTurnStopStrategy
from pipecat.turns.user_turn_strategies import UserTurnStrategies
from pipecat.workers.runner import WorkerRunner
from support import aside

from icu_gaze import Runner
from icu_gaze.integrations.pipecat import Face

KIOSK = runpy.run_path(str(Path(__file__).parents[2] / "examples/agents/pipecat_kiosk.py"))["kiosk"]
SOUND = TransportParams(audio_in_enabled=True, audio_out_enabled=True)


class Microphone(BaseInputTransport):
    async def start(self, frame):
        await super().start(frame)
        await self.set_transport_ready(frame)
        self.is_ready.set()


class Loudspeaker(BaseOutputTransport):
    played = free_at = 0.0

    async def start(self, frame):
        await super().start(frame)
        await self.set_transport_ready(frame)

    async def write_audio_frame(self, frame):
        self.played += (seconds := frame.num_frames / frame.sample_rate)
        # Like a sound card, it keeps its own time and holds a little, so a busy loop slows nothing.
        self.free_at = max(self.free_at, time.monotonic() - 0.2) + seconds
        await asyncio.sleep(self.free_at - time.monotonic())
        return True


class Stt(SegmentedSTTService):
    async def run_stt(self, audio):
        yield frames.TranscriptionFrame("Bin blue at F two now.", "", "", finalized=True)


class Llm(FrameProcessor):
    """It is the voice too."""

    async def process_frame(self, frame, direction):
        await super().process_frame(frame, direction)
        if not isinstance(frame, frames.LLMContextFrame):
            return await self.push_frame(frame, direction)
        self.prompts.append((self.clock(), str(frame.context.messages)))
        await asyncio.sleep(0.3)
        sound = frames.TTSAudioRawFrame(voice(self.seconds), VOICE_RATE, 1)
        for each in frames.TTSStartedFrame(), sound, frames.TTSStoppedFrame():
            await self.push_frame(each)
        return None


class Through(FrameProcessor):
    async def process_frame(self, frame, direction):
        await super().process_frame(frame, direction)
        await self.push_frame(frame, direction)


async def converse(seen, answer_seconds):
    """Returns the model's prompts, and how much of its answer was played."""
    microphone, loudspeaker, llm = Microphone(SOUND), Loudspeaker(SOUND), Llm()
    microphone.is_ready = asyncio.Event()
    llm.prompts, llm.clock, llm.seconds = [], seen.t, answer_seconds
    transport = SimpleNamespace(input=lambda: microphone, output=lambda: loudspeaker)
    turns = UserTurnStrategies(stop=[SpeechTimeoutUserTurnStopStrategy()])
    worker = KIOSK(seen.robot, transport, Stt(), llm, Through(), user_turn_strategies=turns)
    runner = WorkerRunner(handle_sigint=False)
    await runner.add_workers(worker)
    running = asyncio.create_task(runner.run())
    await microphone.is_ready.wait()
    async for chunk in seen.chunks():
        await microphone.push_audio_frame(frames.InputAudioRawFrame(chunk, aside.RATE, 1))
    await worker.cancel()
    await running
    return llm.prompts, loudspeaker.played


def test_the_kiosk_answers_the_question_and_talks_on_through_the_aside(data):
    with visit(data) as seen:
        prompts, played = asyncio.run(converse(seen, answer_seconds=7))
    check_answered_only_the_question(seen, prompts)
    assert played > 6.9


def test_without_a_camera_it_answers_both(data):
    with visit(data, blind=True) as seen:
        prompts, _ = asyncio.run(converse(seen, answer_seconds=1))
    assert len(prompts) == 2
    assert "You cannot see" in prompts[1][1]


def test_an_interruption_stops_the_mouth():
    with Runner([], "bit_talking") as robot:
        sound = frames.OutputAudioRawFrame(voice(100), VOICE_RATE, 1)
        for more, left in ([], 100), ([SleepFrame(), frames.InterruptionFrame()], 0):
            robot.hush()
            script = {"frames_to_send": [sound, *more, SleepFrame()], "send_end_frame": True}
            face = Face(robot)
            face._agent.close = lambda: None  # the end of the pipeline would stop it too
            asyncio.run(run_test(face.output(), **script))
            assert robot.lip_sync(b"", VOICE_RATE) == pytest.approx(left, abs=left / 2)


def test_the_model_can_use_the_heads_tools():
    from pipecat.services.llm_service import LLMService

    answers, registered = [], {}

    async def keep(result):
        answers.append(result)

    with Runner([]) as robot:
        schemas = Face(robot).tools(SimpleNamespace(register_function=registered.__setitem__))
        Face(robot).tools(LLMService())
        call = SimpleNamespace(
            function_name="feel", arguments={"emotion": "x"}, result_callback=keep
        )
        asyncio.run(registered["feel"](call))
    assert {"look", "nod", "feel"} <= {each.name for each in schemas}
    assert "unknown emotion" in answers[0]["error"]
