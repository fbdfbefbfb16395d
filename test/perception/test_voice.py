"""Voice activity, on a real meeting and on made-up sounds."""

import struct
import wave

import numpy as np
import pytest
import soxr

from benchmarks.voice import measures
from icu_gaze.audio.hearing import VoiceNodeParams
from icu_gaze.audio.sources import read_wav
from icu_gaze.audio.voice import VoiceDetector, VoiceParams
from icu_gaze.core.errors import InputError

RATE, STEP = 16000, 0.05


def activity(samples, rate=RATE, robot=lambda t: False, detector="loudness", **params):
    detector, size = (
        VoiceDetector(rate, VoiceParams(detector=detector, **params)),
        round(STEP * rate),
    )
    return np.array(
        [
            detector.hear(samples[start : start + size], robot_speaking=robot(start / rate))
            for start in range(0, len(samples) - size + 1, size)
        ]
    )


def noise(*stretches):
    """From pairs of seconds and loudness."""
    random = np.random.default_rng(0)
    parts = [random.normal(0, level, round(seconds * RATE)) for seconds, level in stretches]
    return np.concatenate(parts).astype(np.float32)


@pytest.mark.parametrize("gain", [0.3, 1, 10])
def test_the_loudness_rule_agrees_with_the_speaker_turns_of_a_meeting(data, gain):
    samples, rate = read_wav(data / "audio/dev00.wav")
    heard = activity(samples * gain, rate)
    truth = np.zeros_like(heard)
    for line in (data / "audio/dev00.rttm").read_text().splitlines():
        start, length = map(float, line.split()[3:5])
        truth[round(start / STEP) : round((start + length) / STEP)] = True
    agreement, quiet = np.mean(heard == truth), np.mean(~heard[~truth])
    print(
        f"agrees {agreement:.1%}; quiet in {quiet:.0%} of the silence; speech is {truth.mean():.0%}"
    )
    assert agreement >= 0.85
    assert quiet > 0.5  # it is nearly all speech, so a detector that is always on would agree too


def test_speech_is_heard_and_little_else_in_all_the_meetings(data, silero):
    heard, false, _ = measures.activity(sorted(data.glob("audio/*.wav")), VoiceNodeParams())
    assert heard >= 0.9
    assert false <= 0.15


@pytest.fixture
def speech(data, silero):
    return read_wav(data / "audio/dev00.wav")[0][2 * RATE : 10 * RATE]


@pytest.mark.parametrize("rate", [8000, 22050, 44100, 48000])
def test_speech_is_heard_at_any_rate(speech, rate):
    usual = activity(speech, detector="silero")
    other = activity(soxr.resample(speech, RATE, rate), rate, detector="silero")
    assert other.mean() > 0.7
    if rate > RATE:  # a lower rate is another sound: it has lost half the band
        assert np.mean(other[: len(usual)] == usual[: len(other)]) > 0.9


def test_loud_noise_and_beeps_are_no_voice(silero):
    beep = 0.3 * np.sin(np.arange(RATE) * 2 * np.pi * 880 / RATE)
    sound = np.concatenate([noise((1, 0.001), (1, 0.2), (1, 0.001)), beep])
    assert activity(sound).any()
    assert not activity(sound, detector="silero").any()


def test_samples_that_are_no_numbers_leave_no_lasting_deafness(speech):
    spoilt = np.concatenate([[np.nan, np.inf, -1e300, 1e38], speech])
    assert activity(spoilt, detector="silero").mean() > 0.7


@pytest.mark.parametrize("cancelled", [False, True])
def test_an_interruption_is_heard_only_where_echo_is_cancelled(speech, cancelled):
    heard = activity(speech, robot=lambda t: True, detector="silero", echo_cancelled=cancelled)
    assert heard.mean() > 0.7 if cancelled else not heard.any()


def test_the_floor_follows_a_fan_that_is_switched_on():
    heard = activity(noise((2, 0.001), (12, 0.02), (1, 0.2)))
    assert not heard[:40].any()
    assert not heard[220:280].any()
    assert heard[-10:].all()


def test_clicks_hum_and_an_unmuted_room_are_no_voice():
    sound = noise((2, 0), (2, 0.001), (0.01, 0.5), (3, 0.001))
    hum = 0.05 * np.sin(np.arange(2 * RATE) * 2 * np.pi * 50 / RATE)
    sound[-2 * RATE :] += hum
    assert not activity(sound).any()


def test_the_robots_own_speech_is_no_voice():
    sound = noise((1, 0.001), (2.2, 0.1), (1, 0.001), (1, 0.1))
    heard = activity(sound, robot=lambda t: 1 <= t < 3)
    assert not heard[:84].any()
    assert heard[-10:].all()


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_wav_files_of_every_sample_size_are_read(tmp_path, size):
    half = 2 ** (8 * size - 2)
    pair = [half, -half] if size > 1 else [128 + half, 128 - half]
    with wave.open(str(tmp_path / "a.wav"), "wb") as file:
        file.setparams((2, size, 44100, 0, "NONE", ""))
        file.writeframes(b"".join(v.to_bytes(size, "little", signed=size > 1) * 2 for v in pair))
    samples, rate = read_wav(tmp_path / "a.wav")
    assert (samples.tolist(), rate) == ([0.5, -0.5], 44100)


def test_a_file_that_is_no_wav_is_named(tmp_path):
    (tmp_path / "a.wav").write_text("ID3, as an MP3 file begins")
    with pytest.raises(InputError, match=r"a\.wav: not a WAV file"):
        read_wav(tmp_path / "a.wav")


def wav(data, size):
    fields = b"RIFF", size + 36, b"WAVEfmt ", 16, 1, 1, 24000, 48000, 2, 16, b"data", size
    return struct.pack("<4sI8sIHHIIHH4sI", *fields) + data


@pytest.mark.parametrize("size", [None, 0, 2 * 10**9, 2**32 - 37])
def test_a_speech_servers_streamed_file_is_read_whole(tmp_path, caplog, size):
    data = (sound := np.arange(-9000, 9000, dtype="<i2")).tobytes()
    pieces = (wav(piece, len(piece)) for piece in (data[:9600], data[9600:]))
    (tmp_path / "a.wav").write_bytes(b"".join(pieces) if size is None else wav(data, size))
    assert (read_wav(tmp_path / "a.wav")[0] * 2**15).tolist() == sound.tolist()
    assert not caplog.messages


def test_a_wav_file_that_is_cut_anywhere_is_read_or_named(tmp_path):
    whole = wav(bytes(range(40)), 40)
    for length in range(len(whole)):
        (tmp_path / "a.wav").write_bytes(whole[:length])
        if length < 46:
            with pytest.raises(InputError, match=r"not a WAV file|holds no sound"):
                read_wav(tmp_path / "a.wav")
        else:
            assert len(read_wav(tmp_path / "a.wav")[0]) == (length - 44) // 2


@pytest.mark.parametrize("name", ["jazz", "dog"])
def test_music_and_barking_are_no_voice(data, silero, name):
    assert measures.voiced(data / f"music/{name}.wav", VoiceNodeParams()) < 0.03


def test_speech_is_heard_over_music(data, speech):
    music, rate = read_wav(data / "music/jazz.wav")
    music = soxr.resample(music, rate, RATE)[: len(speech)]
    both = speech + music * 0.3 * speech.std() / music.std()
    assert activity(both, detector="silero").mean() > 0.7


def test_the_robots_own_voice_has_no_loudness_for_a_mouth_to_match(speech):
    detector = VoiceDetector(RATE, VoiceParams())
    detector.hear(speech[: 2 * RATE])
    assert detector.loudness.end == pytest.approx(2, abs=0.05)
    detector.hear(speech[2 * RATE : 3 * RATE], robot_speaking=True)
    assert detector.loudness is None
