"""The voice node as a real process."""

import itertools
import wave
from array import array

import numpy as np
import pytest
from audio_common_msgs.msg import AudioData, AudioInfo
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from geometry_msgs.msg import Vector3Stamped
from std_msgs.msg import Bool, Float32, Float64MultiArray

from benchmarks.voice.measures import SQUARE
from icu_gaze.audio.sources import read_channels
from icu_gaze.ros.runtime.audio import _info_topics


def test_bursts_in_a_file_are_a_voice_unless_the_robot_is_speaking(graph, tmp_path):
    loudness = np.repeat([20, 3000], [8000, 2400])
    with wave.open(str(tmp_path / "bursts.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(np.random.default_rng(0).normal(0, loudness).astype("<i2").tobytes())
    graph.env["ICU_MODELS"] = str(tmp_path)  # so the loudness rule stands in
    node = graph.start_node("voice", source=tmp_path / "bursts.wav")
    activity = graph.collect(Bool, "voice_activity")
    graph.wait_for(lambda: {message.data for message in activity} == {True, False}, "a burst")
    loudness = graph.collect(Float64MultiArray, "voice_loudness")
    graph.wait_for(lambda: any(np.ptp(each.data[3:]) > 30 for each in loudness), "its loudness")

    robot = graph.publisher(Bool, "robot_speaking")
    graph.repeat(0.1, lambda: robot.publish(Bool(data=True)))
    activity.clear()
    graph.wait_for(
        lambda: len(activity) > 40 and not any(message.data for message in activity[-40:]),
        "silence for longer than the file",
    )
    (line,) = node.output.splitlines()
    assert line.endswith("run: icu models")


def test_a_missing_microphone_is_a_warning(graph):
    node = graph.start_node("voice", source="no_such_microphone")
    reports = graph.collect(DiagnosticArray, "/diagnostics")
    graph.wait_for(lambda: len(reports) > 1, "the node to live on")
    (status,) = reports[-1].status
    assert status.level == DiagnosticStatus.WARN
    assert "no microphone" in status.message
    assert len(node.output.splitlines()) == 1


def piece(samples):
    return AudioData(data=array("B", (samples * 32767).astype("<i2").tobytes()))


def test_an_array_on_a_topic_gives_a_voice_and_its_direction(graph, data, silero):
    samples, rate = read_channels(data / "microphone_array/a180e20_1b6ede00.wav")
    array_ = {"array.positions": list(SQUARE), "array.frame": "ears"}
    node = graph.start_node("voice", source="topic:/mic/audio", **array_)
    activity = graph.collect(Bool, "voice_activity")
    directions = graph.collect(Vector3Stamped, "sound_direction")
    audio = graph.publisher(AudioData, "/mic/audio")
    info = graph.publisher(AudioInfo, "/audio/audio_info")  # as when only the sound is remapped
    format_, pieces = AudioInfo(coding_format="flac"), itertools.cycle(np.array_split(samples, 100))
    graph.repeat(0.2, lambda: info.publish(format_))
    stream = graph.repeat(0.05, lambda: audio.publish(piece(next(pieces))))
    graph.wait_for(lambda: "format:=wave" in node.output, "the complaint")
    assert not activity

    format_ = AudioInfo(channels=4, sample_rate=rate, sample_format="S16LE", coding_format="wave")
    graph.wait_for(lambda: len(directions) >= 5 and any(m.data for m in activity), "directions")
    assert np.median([each.vector.x for each in directions]) < -0.95
    assert directions[0].header.frame_id == "ears"

    stream.cancel()
    reports = graph.collect(DiagnosticArray, "/diagnostics")
    graph.wait_for(lambda: any("no audio on /mic/audio" in r.status[0].message for r in reports))


@pytest.mark.parametrize("namespace", ["_NODE_NAMESPACE_UNKNOWN_", "_CREATED_BY_BARE_DDS_APP_"])
def test_a_source_of_sound_that_has_no_name_is_passed_over(graph, monkeypatch, namespace):
    """Any node has none for a moment, and a micro-ROS microphone may never get one."""
    graph.node.create_publisher(AudioData, "/mic/audio", 1)
    graph.node.create_publisher(AudioInfo, "/audio/audio_info", 1)
    graph.wait_for(lambda: _info_topics(graph.node, "/mic/audio"), "its own topics")
    (nameless,), (named,) = (graph.node.get_publishers_info_by_topic("/mic/audio") for _ in "ab")
    nameless.node_namespace = namespace
    monkeypatch.setattr(graph.node, "get_publishers_info_by_topic", lambda _: [nameless, named])
    assert _info_topics(graph.node, "/mic/audio") == {"/audio/audio_info"}


def test_the_robots_speech_becomes_a_level_that_ends_with_zero(graph):
    graph.start_node("speech_meter", **{"audio.sample_rate": 8000})
    levels = graph.collect(Float32, "speech_level")
    audio, speech = graph.publisher(AudioData, "speech_audio"), piece(np.repeat([0.25, 0.5], 4000))
    again = graph.repeat(1, lambda: audio.publish(speech))
    graph.wait_for(lambda: {0.25, 0.5} <= {round(each.data, 2) for each in levels}, "both levels")
    again.cancel()
    graph.wait_for(lambda: levels[-1].data == 0, "the end")
    assert max(each.data for each in levels) == pytest.approx(0.5, abs=0.01)
