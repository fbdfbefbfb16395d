"""The voice node: a microphone, a topic or a WAV file in; voice activity and its direction out."""

from geometry_msgs.msg import Vector3Stamped
from icu_head.msg import Conversation, Speech
from std_msgs.msg import Bool, Float64MultiArray

from icu_gaze.audio.hearing import PERIOD, Listener, VoiceNodeParams, open_sound
from icu_gaze.audio.voice import Samples
from icu_gaze.config.params import is_topic_name
from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Vec3
from icu_gaze.ros.runtime.audio import listen_to_audio
from icu_gaze.ros.runtime.messages import to_message, to_time
from icu_gaze.ros.runtime.node import LATCHED, IcuNode

TOPIC = "topic:"


class VoiceNode(IcuNode[VoiceNodeParams]):
    """The `voice` node. Without sound it publishes nothing, and perception goes by lips alone."""

    def __init__(self) -> None:
        super().__init__("voice")
        self._listener, self._topic = Listener(self.params, self.health), ""
        self._source = None if self.params.source.startswith(TOPIC) else open_sound(self.params)
        if not self._source:
            self._subscribe(self.params.source.removeprefix(TOPIC))
        self._activity = self.create_publisher(Bool, "voice_activity", 10)
        self._loudness = self.create_publisher(Float64MultiArray, "voice_loudness", 10)
        self._direction = self.create_publisher(Vector3Stamped, "sound_direction", 10)
        self.listen(Speech, "speech", lambda speech: self._note_speech(speech.speaking))
        self.listen(Conversation, "conversation_state", self._note_state, LATCHED)
        self.listen(Bool, "robot_speaking", lambda flag: self._note_speech(flag.data))
        self.create_timer(PERIOD, self._listen)

    def close(self) -> None:
        if self._source:
            self._source.close()

    def _subscribe(self, topic: str) -> None:
        if not is_topic_name(topic):
            raise InputError(f"source takes a topic such as topic:/audio/audio, not '{topic}'")
        self._topic = self.resolve_topic_name(topic)
        listen_to_audio(self, topic, self.params.audio, self._hear, live=True)

    def _note_state(self, conversation: Conversation) -> None:
        self._note_speech(conversation.state == "speaking")

    def _note_speech(self, speaking: bool) -> None:
        self._listener.robot_speaking = speaking

    def _listen(self) -> None:
        for samples, rate in self._listener.read(self._source) if self._source else ():
            self._hear(samples, rate)
        if loudness := self._listener.loudness:
            self._loudness.publish(Float64MultiArray(data=loudness.numbers()))
        if (voice := self._listener.voice) is not None:
            self._activity.publish(Bool(data=voice))
        if self._topic:
            silent = voice is None and f"no audio on {self._topic}, so lips alone show speech"
            self.health.lacks("microphone", silent, "no_audio")

    def _hear(self, samples: Samples, rate: int) -> None:
        self._listener.params = self.params
        azimuth = self._listener.hear(samples, rate)
        if azimuth is not None:
            message = Vector3Stamped()
            message.header.stamp = to_time(self.now())
            message.header.frame_id = self.params.array.frame
            message.vector = to_message(Vec3.from_angles(azimuth, 0), "geometry_msgs/Vector3")
            self._direction.publish(message)
