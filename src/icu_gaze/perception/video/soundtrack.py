"""A video's frames, with what its own sound holds."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from icu_gaze.audio.sources import Soundtrack
from icu_gaze.audio.voice import VoiceDetector, VoiceParams
from icu_gaze.config.weights import provide_voice
from icu_gaze.perception.video.frame import Frame


def with_sound(frames: Iterable[Frame], video: Path, params: VoiceParams) -> Iterator[Frame]:
    """Where it has no sound, or that has ended, the frames stay as they are."""
    if not (sound := Soundtrack.of(video)):
        yield from frames
        return
    provide_voice(params.detector)
    detector = VoiceDetector(sound.rate, params)
    if detector.problem:
        logging.warning(detector.problem)
    for frame in frames:
        voice = detector.hear(sound.until(frame.stamp).mean(axis=1))
        yield frame if sound.has_ended else replace(frame, voice=voice, loudness=detector.loudness)
