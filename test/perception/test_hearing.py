"""`icu listen`, microphone arrays, audio that comes in pieces, and the robot's own loudness."""

import math
import wave
from random import Random
from types import SimpleNamespace

import av
import numpy as np
import pytest
from support.bags import rows

from benchmarks.voice.measures import SQUARE, in_a_room, misses, talkers_in
from icu_gaze.audio.direction import ArrayParams
from icu_gaze.audio.hearing import Hearing, VoiceNodeParams
from icu_gaze.audio.sources import read_channels, read_wav
from icu_gaze.audio.speech_level import SpeechMeter
from icu_gaze.audio.stream import AudioFormat, AudioStream
from icu_gaze.cli.main import main
from icu_gaze.core.errors import InputError

ONE_TALKER = "microphone_array/a180e20_1b6ede00.wav"


def listen(wav, out, *options):
    return main(["listen", str(wav), "--out", str(out), *map(str, options)])


def test_listen_writes_a_row_for_each_step(data, silero, tmp_path):
    assert listen(data / "audio/dev00.wav", tmp_path / "new/a.csv") == 0
    table = rows(tmp_path / "new/a.csv")
    assert table[:2] == [{"t": "0.000", "voice": "0"}, {"t": "0.032", "voice": "0"}]
    assert float(table[-1]["t"]) == pytest.approx(30, abs=0.07)
    assert 0.7 < np.mean([int(row["voice"]) for row in table]) < 0.95


def test_listen_gives_an_arrays_azimuth_while_there_is_a_voice(data, silero, tmp_path):
    assert listen(data / ONE_TALKER, tmp_path / "a.csv", "--array", *SQUARE) == 0
    placed = [row for row in rows(tmp_path / "a.csv") if row["azimuth"]]
    assert {row["voice"] for row in placed} == {"1"}
    assert np.median([abs(float(row["azimuth"])) for row in placed]) > math.radians(170)


def test_without_weights_one_line_names_the_command(data, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("ICU_MODELS", str(tmp_path))
    monkeypatch.setattr("icu_gaze.config.weights.Weights.installed", lambda _: None)
    assert listen(data / ONE_TALKER, tmp_path / "a.csv") == 0
    (line,) = caplog.messages
    assert line.endswith("run: icu models")
    assert {row["voice"] for row in rows(tmp_path / "a.csv")} == {"0", "1"}


@pytest.mark.parametrize(
    ("positions", "cause"),
    [
        ((0, 0.1, 0), "x and y for each"),
        ((0, 0, 0, 0), "at one place"),
        ((0, 23, 0, -23), "from -1 to 1 m"),
        ((0, 0.1, 0, "nan"), "from -1 to 1 m"),
        ((*SQUARE, 0, 0), "need 5 channels, but the sound has 4"),
    ],
)
def test_a_wrong_array_is_one_line(data, tmp_path, capsys, positions, cause):
    assert listen(data / ONE_TALKER, tmp_path / "a.csv", "--array", *positions) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not (tmp_path / "a.csv").exists()


def test_listen_keeps_its_source(data, tmp_path):
    (wav := tmp_path / "a.wav").write_bytes(sound := (data / ONE_TALKER).read_bytes())
    assert listen(wav, wav) == 1
    assert wav.read_bytes() == sound


def test_a_real_array_points_at_one_of_its_talkers(data, silero):
    files = sorted(data.glob("microphone_array/*.wav"))
    off = np.concatenate([misses(*read_channels(f), talkers_in(f))[0] for f in files])
    assert np.mean(off <= 15) > 0.8


@pytest.mark.parametrize(
    ("positions", "azimuth"),
    [(SQUARE, 60), (SQUARE, -140), ((0, 0.04, 0, -0.04), 30), ((0, -0.04, 0, 0.04), -30)],
)
def test_left_is_positive_and_a_pair_hears_ahead(data, silero, positions, azimuth):
    speech, rate = read_wav(data / "audio/dev00.wav")
    heard = in_a_room(speech[2 * rate : 7 * rate], rate, azimuth, 1.5, positions)
    assert np.median(misses(heard, rate, [azimuth], positions)[0]) < 10


def test_an_interruption_gets_no_direction_since_the_array_hears_the_echo(data, silero):
    raw, rate = read_channels(data / ONE_TALKER)
    samples = np.column_stack([raw[:, 0], raw])
    params = VoiceNodeParams(echo_cancelled=True, channel=0, array=ArrayParams(SQUARE, 1))
    for robot in (False, True):
        hearing = Hearing(rate, 5, params)
        heard = [hearing.hear(each, robot_speaking=robot) for each in np.array_split(samples, 99)]
        assert any(each.voice for each in heard)
        assert any(each.azimuth is not None for each in heard) != robot


def info(**fields):
    usual = {"channels": 2, "sample_rate": 48000, "sample_format": "S16LE", "coding_format": "WAVE"}
    return SimpleNamespace(**usual | fields)


@pytest.mark.parametrize(
    ("name", "kind", "half"), [("S16LE", "<i2", 2**14), ("f32_le", "<f4", 0.5)]
)
def test_a_stream_may_be_cut_anywhere(name, kind, half):
    stream, random = AudioStream(AudioFormat()), Random(0)
    stream.describe(info(sample_format=name))
    data, pieces = np.array([half, -half] * 50, kind).tobytes(), []
    while data:
        cut = random.randint(1, 13)
        pieces.append(stream.samples(data[:cut]))
        data = data[cut:]
    assert np.concatenate(pieces).tolist() == [[0.5, -0.5]] * 50


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"coding_format": "flac"}, "format:=wave"),
        ({"sample_format": "S16BE"}, "S16LE or"),
        ({"sample_rate": 16}, "from 8000"),
    ],
)
def test_a_stream_that_cannot_be_read_is_refused_until_it_can(fields, cause):
    stream = AudioStream(AudioFormat())
    stream.describe(info(**fields))
    with pytest.raises(InputError, match=cause):
        stream.samples(bytes(8))
    stream.describe(info())
    assert stream.samples(bytes(8)).shape == (2, 2)


@pytest.mark.parametrize(("pieces", "paced"), [(1, False), (30, False), (30, True)])
def test_the_level_follows_the_sound_as_it_would_play(pieces, paced):
    sound = np.sin(np.arange(4800) * math.tau / 40) * np.repeat([0.2, 0, 0.8], 1600)
    waiting = [(paced * n * 0.6 / pieces, each) for n, each in enumerate(np.split(sound, pieces))]
    meter, levels = SpeechMeter(), []
    for now in np.arange(70) / 100:
        while waiting and waiting[0][0] <= now + 1e-9:
            meter.add(waiting.pop(0)[1], 8000, now)
        levels.append(meter.level(now))
    for start, amplitude in ((0, 0.2), (21, 0), (41, 0.8)):
        assert levels[start : start + 18] == pytest.approx([amplitude / 2**0.5] * 18, abs=0.01)
    assert levels[65:] == [None] * 5


def test_an_empty_piece_cuts_the_speech_short_and_an_endless_one_is_refused():
    meter = SpeechMeter()
    meter.add(np.ones(8000), 8000, 0)
    with pytest.raises(InputError, match="600 s"):
        meter.add(np.ones(8000 * 600, np.float32), 8000, 0)
    assert meter.level(0.5) == 1
    meter.add(np.ones(0), 8000, 0.5)
    assert meter.level(0.5) is None


def test_six_channels_for_four_microphones_need_the_first_to_be_named(data, tmp_path, caplog):
    raw, rate = read_channels(data / ONE_TALKER)
    board = np.column_stack([raw.mean(axis=1), raw, 0 * raw[:, 0]])
    with wave.open(str(six := tmp_path / "six.wav"), "wb") as file:
        file.setparams((6, 2, rate, 0, "NONE", ""))
        file.writeframes((board * 32767).astype("<i2").tobytes())
    assert listen(six, tmp_path / "a.csv", "--array", *SQUARE) == 0
    assert "6 channels came for 4 microphones" in caplog.text

    def azimuths(array):
        steps = Hearing(rate, 6, VoiceNodeParams(array=array)).steps(board)
        return [abs(heard.azimuth) for _, heard in steps if heard.azimuth is not None]

    assert not azimuths(ArrayParams(SQUARE))
    assert np.median(azimuths(ArrayParams(SQUARE, 1))) > math.radians(170)


@pytest.mark.parametrize("is_described", [True, False])
def test_mp3_is_heard_whether_or_not_its_publisher_has_said_so(is_described):
    encoder, stream = av.CodecContext.create("libmp3lame", "w"), AudioStream(AudioFormat())
    encoder.sample_rate, encoder.layout, encoder.format = 44100, "mono", "fltp"
    tone = 0.5 * np.sin(np.arange(44100, dtype=np.float32) * math.tau / 100)
    frame = av.AudioFrame.from_ndarray(tone[None], "fltp", "mono")
    frame.sample_rate = 44100
    if is_described:
        stream.describe(info(coding_format="mp3", channels=1, sample_rate=44100))
    heard = np.concatenate([stream.samples(bytes(each)) for each in encoder.encode(frame)])
    assert stream.rate == 44100
    assert np.std(heard[-30000:]) == pytest.approx(0.5 / 2**0.5, abs=0.03)
    assert np.abs(np.fft.rfft(heard[-30000:, 0])).argmax() == 300
