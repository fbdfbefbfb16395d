"""Voice activity against a corpus's speaker turns, and direction against known places."""

import math
import re
import time

import numpy as np

from icu_gaze.audio.direction import ArrayParams
from icu_gaze.audio.hearing import Hearing, VoiceNodeParams
from icu_gaze.audio.sources import read_channels
from icu_gaze.audio.voice import STEP
from icu_gaze.core.geometry import wrap_angle

SQUARE = tuple(0.02285 * sign for sign in (1, 1, -1, 1, -1, -1, 1, -1))
"""The array of the recordings: a ReSpeaker's four microphones."""


def activity(files, params, gain=1.0):
    """The share of speech that is heard, of the rest that is taken for it, and of a core."""
    heard, truth, cpu = [], [], 0.0
    for file in files:
        samples, rate = read_channels(file)
        hearing, start = Hearing(rate, samples.shape[1], params), time.process_time()
        steps = list(hearing.steps(samples * gain))
        cpu += time.process_time() - start
        lines = file.with_suffix(".rttm").read_text(encoding="utf-8").splitlines()
        turns = [[float(word) for word in line.split()[3:5]] for line in lines]
        heard += [each.voice for _, each in steps]
        truth += [any(0 <= t + STEP / 2 - at < span for at, span in turns) for t, _ in steps]
    heard, truth = np.array(heard), np.array(truth)
    return heard[truth].mean(), heard[~truth].mean(), cpu / (len(heard) * STEP)


def voiced(file, params, gain=1.0):
    """The share of a recording that is taken for a voice."""
    samples, rate = read_channels(file)
    steps = Hearing(rate, samples.shape[1], params).steps(samples * gain)
    return np.mean([each.voice for _, each in steps])


def misses(samples, rate, talkers_deg, positions=SQUARE):
    """Each estimate's degrees from the nearest talker, and the share of a core."""
    hearing = Hearing(rate, samples.shape[1], VoiceNodeParams(array=ArrayParams(positions)))
    start = time.process_time()
    found = [each.azimuth for _, each in hearing.steps(samples) if each.azimuth is not None]
    load = (time.process_time() - start) * rate / len(samples)
    off = [min(abs(wrap_angle(a - math.radians(b))) for b in talkers_deg) for a in found]
    return np.degrees(off), load


def talkers_in(file):
    return [int(degrees) for degrees in re.findall(r"a(\d+)e\d+_", file.name)]


def in_a_room(speech, rate, azimuth_deg, distance, positions=SQUARE):
    """As the array would hear it in a room of 8 by 7 by 3 m that rings for 0.4 s, with noise."""
    import pyroomacoustics as pra

    size, centre, angle = (8, 7, 3), np.array([4.1, 3.4, 1.3]), math.radians(azimuth_deg)
    absorption, _ = pra.inverse_sabine(0.4, size)
    room = pra.ShoeBox(size, rate, materials=pra.Material(absorption), max_order=12)
    way = [distance * math.cos(angle), distance * math.sin(angle), 0.3]
    room.add_source(centre + way, signal=speech)
    places = np.pad(np.reshape(positions, (-1, 2)), ((0, 0), (0, 1)))
    room.add_microphone_array((centre + places).T)
    room.simulate()
    heard = room.mic_array.signals.T * 0.03 / room.mic_array.signals.std()
    return (heard + np.random.default_rng(0).normal(0, 0.003, heard.shape)).astype(np.float32)
