"""The voice node as a real process."""

import wave

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from std_msgs.msg import Bool


def test_bursts_in_a_file_are_a_voice_unless_the_robot_is_speaking(graph, tmp_path):
    loudness = np.repeat([20, 3000], [8000, 2400])
    with wave.open(str(tmp_path / "bursts.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(np.random.default_rng(0).normal(0, loudness).astype("<i2").tobytes())
    graph.start_node("voice", source=tmp_path / "bursts.wav")
    activity = graph.collect(Bool, "voice_activity")
    graph.wait_for(lambda: {message.data for message in activity} == {True, False}, "a burst")

    robot = graph.publisher(Bool, "robot_speaking")
    graph.repeat(0.1, lambda: robot.publish(Bool(data=True)))
    activity.clear()
    graph.wait_for(
        lambda: len(activity) > 40 and not any(message.data for message in activity[-40:]),
        "silence for longer than the file",
    )


def test_a_missing_microphone_is_a_warning(graph):
    node = graph.start_node("voice", source="no_such_microphone")
    reports = graph.collect(DiagnosticArray, "/diagnostics")
    graph.wait_for(lambda: len(reports) > 1, "the node to live on")
    (status,) = reports[-1].status
    assert status.level == DiagnosticStatus.WARN
    assert "no microphone" in status.message
    assert len(node.output.splitlines()) == 1
