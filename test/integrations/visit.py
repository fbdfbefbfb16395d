"""A visit to a kiosk: the recording in real time, a real head, and what became of both."""

import asyncio
import time
from contextlib import contextmanager
from threading import Event
from types import SimpleNamespace

import numpy as np
from support import aside

from icu_gaze import Runner
from icu_gaze.session.loop import Tick

CHUNK = aside.RATE // 50
VOICE_RATE = 24000


def voice(seconds):
    """Syllables of a hum."""
    t = np.arange(round(seconds * VOICE_RATE)) / VOICE_RATE
    return (9000 * np.sin(1000 * t) * (t % 0.3 < 0.2)).astype("<i2").tobytes()


@contextmanager
def visit(data, until=aside.LENGTH, blind=False):
    """Gives the robot, `chunks()` of the microphone, and `t()`, the recording's time."""
    images, sound = aside.recording(data)
    begun, seen = Event(), SimpleNamespace(start=0.0, ticks=[], states=[])

    def frames():
        begun.wait()
        while not blind and (frame := int(seen.t() * aside.FPS)) < len(images):
            yield images[frame]
            time.sleep(max(0, (frame + 1) / aside.FPS - seen.t()))

    async def chunks():
        seen.start = time.monotonic()
        begun.set()
        for at in range(0, round(until * aside.RATE), CHUNK):
            await asyncio.sleep(max(0, (at + CHUNK) / aside.RATE - seen.t()))
            yield sound[at : at + CHUNK].tobytes()

    seen.t, seen.chunks = lambda: time.monotonic() - seen.start, chunks
    with Runner(frames(), "bit_talking", record=True) as seen.robot:
        yield seen
        now = seen.robot.time()
        for record in seen.robot.records(lambda: False):
            if record.t > now:
                break
            if isinstance(record, Tick):
                seen.ticks.append((record.t - now + seen.t(), record.measured["jaw"]))
            elif seen.states[-1:] != [state := record.focus.conversation.state]:
                seen.states.append(state)


def check_answered_only_the_question(seen, prompts):
    """Each prompt is the time at which the model was asked, and all that it was given."""
    ((asked_at, prompt),) = prompts
    assert aside.ASKS < asked_at < aside.ASIDE
    assert "2 people are here" in prompt
    assert "speaking" in seen.states[seen.states.index("thinking") :]
    assert max(jaw for t, jaw in seen.ticks if t > asked_at) > 0.2
