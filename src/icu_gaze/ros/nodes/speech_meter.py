"""The speech meter node: the audio of the robot's own speech in, its loudness out."""

from std_msgs.msg import Float32

from icu_gaze.audio.speech_level import SpeechMeter, SpeechMeterNodeParams
from icu_gaze.audio.voice import Samples
from icu_gaze.ros.runtime.audio import listen_to_audio
from icu_gaze.ros.runtime.node import IcuNode

PERIOD = 0.0125  # seconds


class SpeechMeterNode(IcuNode[SpeechMeterNodeParams]):
    """The `speech_meter` node. It publishes only while sound plays, and ends with a 0."""

    def __init__(self) -> None:
        super().__init__("speech_meter")
        self._meter = SpeechMeter()
        self._level = self.create_publisher(Float32, "speech_level", 10)
        self._timer = self.create_timer(PERIOD, self._publish)
        self._timer.cancel()
        listen_to_audio(self, "speech_audio", self.params.audio, self._receive, live=False)
        self.when_time_jumps(self._meter.stop)

    def _receive(self, samples: Samples, rate: int) -> None:
        self._meter.add(samples, rate, self.now())
        if self._timer.is_canceled():
            self._timer.reset()
            self._publish()

    def _publish(self) -> None:
        level = self._meter.level(self.now())
        self._level.publish(Float32(data=level or 0.0))
        if level is None:
            self._timer.cancel()
