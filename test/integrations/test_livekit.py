"""The example kiosk on the real LiveKit Agents, with its voice detector and scripted services."""

import asyncio
import runpy
import time
from pathlib import Path

import pytest
from integrations.visit import VOICE_RATE, check_answered_only_the_question, visit, voice
from livekit import rtc
from livekit.agents import AgentSession, inference, llm, stt, tts
from livekit.agents.voice import io
from support import aside

from icu_gaze import Runner
from icu_gaze.integrations import livekit as face

KIOSK = runpy.run_path(str(Path(__file__).parents[2] / "examples/agents/livekit_kiosk.py"))["kiosk"]


class Microphone(io.AudioInput):
    def __init__(self, chunks):
        super().__init__(label="recording")
        self.chunks, self.has_ended = chunks, asyncio.Event()

    async def __anext__(self):
        if (chunk := await anext(self.chunks, None)) is None:
            self.has_ended.set()
            await asyncio.Event().wait()
        return rtc.AudioFrame(chunk, aside.RATE, 1, len(chunk) // 2)


class Loudspeaker(io.AudioOutput):
    def __init__(self):
        super().__init__(label="nowhere", capabilities=io.AudioOutputCapabilities(pause=True))
        self.seconds, self.was_cut, self.timer = 0.0, False, None

    async def capture_frame(self, frame):
        await super().capture_frame(frame)
        if not self.seconds:
            self.on_playback_started(created_at=time.time())
        self.seconds += frame.duration

    def flush(self):
        super().flush()
        if self.seconds and not self.timer:
            self.timer = asyncio.get_running_loop().call_later(self.seconds, self.end, False)

    def pause(self):
        self.was_cut = True

    def clear_buffer(self):
        if self.timer:
            self.timer.cancel()
            self.end(True)

    def end(self, interrupted):
        seconds, self.seconds, self.timer = self.seconds, 0.0, None
        self.was_cut |= interrupted
        self.on_playback_finished(playback_position=seconds, interrupted=interrupted)


class Stt(stt.STT):
    def __init__(self):
        super().__init__(capabilities=stt.STTCapabilities(streaming=False, interim_results=False))

    async def _recognize_impl(self, buffer, **_):
        words = stt.SpeechData(language="en", text="Bin blue at F two now.")
        return stt.SpeechEvent(stt.SpeechEventType.FINAL_TRANSCRIPT, alternatives=[words])


class Llm(llm.LLM):
    def chat(self, *, chat_ctx, tools, conn_options, **_):
        self.prompts.append((self.clock(), str(chat_ctx.items)))
        return Answer(self, chat_ctx=chat_ctx, tools=tools, conn_options=conn_options)


class Answer(llm.LLMStream):
    async def _run(self):
        await asyncio.sleep(0.6)
        delta = llm.ChoiceDelta(role="assistant", content="It is over there.")
        self._event_ch.send_nowait(llm.ChatChunk(id="1", delta=delta))


class Tts(tts.TTS):
    def __init__(self, seconds):
        whole = tts.TTSCapabilities(streaming=False)
        super().__init__(capabilities=whole, sample_rate=VOICE_RATE, num_channels=1)
        self.seconds = seconds

    def synthesize(self, text, *, conn_options):
        return Hum(tts=self, input_text=text, conn_options=conn_options)


class Hum(tts.ChunkedStream):
    async def _run(self, emitter):
        form = {"sample_rate": VOICE_RATE, "num_channels": 1, "mime_type": "audio/pcm"}
        emitter.initialize(request_id="1", **form)
        emitter.push(voice(self._tts.seconds))
        emitter.flush()


async def converse(seen, answer_seconds):
    """Returns the model's prompts, and whether its answer was cut off or paused."""
    model, microphone, loudspeaker = Llm(), Microphone(seen.chunks()), Loudspeaker()
    model.prompts, model.clock = [], seen.t
    turns = {"turn_detection": "vad", "interruption": {"mode": "vad"}}
    turns["preemptive_generation"] = {"enabled": False}
    services = {"stt": Stt(), "llm": model, "tts": Tts(answer_seconds), "vad": inference.VAD()}
    session = AgentSession(turn_handling=turns, aec_warmup_duration=None, **services)
    session.input.audio, session.output.audio = microphone, loudspeaker
    await KIOSK(seen.robot, session)
    await microphone.has_ended.wait()
    was_cut = loudspeaker.was_cut
    await session.aclose()
    return model.prompts, was_cut


def test_the_kiosk_answers_the_question_and_talks_on_through_the_aside(data):
    with visit(data) as seen:
        prompts, was_cut = asyncio.run(converse(seen, answer_seconds=7))
    check_answered_only_the_question(seen, prompts)
    assert not was_cut


def test_without_a_camera_the_second_sentence_interrupts_and_is_answered(data):
    with visit(data, blind=True) as seen:
        prompts, was_cut = asyncio.run(converse(seen, answer_seconds=30))
    assert (len(prompts), was_cut) == (2, True)


def test_the_mouth_pauses_resumes_and_stops_with_the_voice():
    async def speak(robot):
        mouth, sound = face._Mouth(Loudspeaker(), robot), voice(100)
        await mouth.capture_frame(rtc.AudioFrame(sound, VOICE_RATE, 1, len(sound) // 2))
        for act, left in (mouth.pause, 0), (mouth.resume, 100), (mouth.clear_buffer, 0):
            act()
            assert robot.lip_sync(b"", VOICE_RATE) == pytest.approx(left, abs=left / 2)

    with Runner([], "bit_talking") as robot:
        asyncio.run(speak(robot))


def test_the_model_can_use_the_heads_tools():
    with Runner([]) as robot:
        (feel,) = (each for each in face.tools(robot) if each.info.name == "feel")
        assert asyncio.run(feel({"emotion": "happy"})) == {"result": "done"}
