"""The voice node: a microphone, a topic or a WAV file in; voice activity and its direction out."""

import time
from pathlib import Path

from geometry_msgs.msg import Vector3Stamped
from icu_head.msg import Conversation, Speech
from std_msgs.msg import Bool

from icu_gaze.audio.hearing import Hearing, VoiceNodeParams
from icu_gaze.audio.sources import Microphone, NoMicrophoneError, Playback
from icu_gaze.audio.voice import Samples
from icu_gaze.config.params import is_topic_name
from icu_gaze.core.errors import InputError, located
from icu_gaze.core.geometry import Vec3
from icu_gaze.ros.runtime.audio import listen_to_audio
from icu_gaze.ros.runtime.messages import to_message, to_time
from icu_gaze.ros.runtime.node import LATCHED, IcuNode

PERIOD = 0.05  # seconds
RETRY = 3.0  # seconds between attempts to open the microphone
DEAF_AFTER = 1.0  # seconds without sound on a topic
TOPIC = "topic:"


class VoiceNode(IcuNode[VoiceNodeParams]):
    """The `voice` node. Without sound it publishes nothing, and perception goes by lips alone."""

    def __init__(self) -> None:
        super().__init__("voice")
        self._source: Playback | Microphone | None = None
        self._hearing: Hearing | None = None
        self._robot_speaking = False
        self._retry_at = self._heard_at = 0.0
        source, self._topic = self.params.source, ""
        path = Path(source).expanduser()
        if source.startswith(TOPIC):
            self._subscribe(source.removeprefix(TOPIC))
        elif path.suffix.lower() == ".wav" or path.is_file():
            self._source = Playback(path)
            with located(path):
                self._hearing = Hearing(self._source.rate, self._source.channels, self.params)
        self._activity = self.create_publisher(Bool, "voice_activity", 10)
        self._direction = self.create_publisher(Vector3Stamped, "sound_direction", 10)
        self.listen(Speech, "speech", lambda speech: self._note_speech(speech.speaking))
        self.listen(Conversation, "conversation_state", self._note_state, LATCHED)
        self.listen(Bool, "robot_speaking", lambda flag: self._note_speech(flag.data))
        self.create_timer(PERIOD, self._listen)

    def close(self) -> None:
        if isinstance(self._source, Microphone):
            self._source.close()
        self._source = None

    def _subscribe(self, topic: str) -> None:
        if not is_topic_name(topic):
            raise InputError(f"source takes a topic such as topic:/audio/audio, not '{topic}'")
        self._topic = self.resolve_topic_name(topic)
        listen_to_audio(self, topic, self.params.audio, self._hear, live=True)

    def _note_state(self, conversation: Conversation) -> None:
        self._note_speech(conversation.state == "speaking")

    def _note_speech(self, speaking: bool) -> None:
        self._robot_speaking = speaking

    def _listen(self) -> None:
        if not self._topic:
            self._read()
        hearing = self._hearing if time.monotonic() - self._heard_at < DEAF_AFTER else None
        if self._topic:
            silent = f"no audio on {self._topic}, so lips alone show speech"
            self.health.lacks("microphone", "" if hearing else silent, "no_audio")
        if hearing and (self._topic or self._source):
            self._activity.publish(Bool(data=hearing.detector.active))
            self.health.report("detector", hearing.detector.problem)
            self.health.values["level (dBFS)"] = round(hearing.detector.level)
            self.health.values["noise floor (dBFS)"] = round(hearing.detector.floor)

    def _read(self) -> None:
        if self._source is None and time.monotonic() < self._retry_at:
            return
        try:
            if self._source is None:
                self._source = Microphone(self.params.source, self.params.channels_needed)
                self._hearing = None
            samples = self._source.read()
        except NoMicrophoneError as error:
            deaf = f"no microphone, so lips alone show speech: {error}"
            self.health.report("microphone", deaf, "no_microphone")
            self.close()
            self._retry_at = time.monotonic() + RETRY
            return
        self.health.clear("microphone")
        self._hear(samples, self._source.rate)

    def _hear(self, samples: Samples, rate: int) -> None:
        if self._hearing is None or self._hearing.shape != (rate, samples.shape[1]):
            self._hearing = Hearing(rate, samples.shape[1], self.params)
        self._heard_at = time.monotonic()
        self._hearing.detector.params = self.params
        azimuth = self._hearing.hear(samples, robot_speaking=self._robot_speaking).azimuth
        if azimuth is not None:
            message = Vector3Stamped()
            message.header.stamp = to_time(self.now())
            message.header.frame_id = self.params.array.frame
            message.vector = to_message(Vec3.from_angles(azimuth, 0), "geometry_msgs/Vector3")
            self._direction.publish(message)
