"""The public names, which `from icu_gaze import ...` gives. docs/python.md explains them."""

from icu_gaze.analysis.notebook import load_run, replay, score, simulate, sweep
from icu_gaze.attention.attention import SelectiveAttention
from icu_gaze.attention.idle import IdlePolicy
from icu_gaze.attention.look import Look, Rank
from icu_gaze.attention.params import AttentionParams
from icu_gaze.attention.rule import Policy, Rule
from icu_gaze.attention.scene import Scene
from icu_gaze.client import Robot
from icu_gaze.config.params import updated
from icu_gaze.core.emotions import Affect, Emotion
from icu_gaze.core.errors import InputError
from icu_gaze.core.events import Event, Events, ExternalEvent, Term, Utterance
from icu_gaze.core.focus import Focus
from icu_gaze.core.geometry import Pose, Quat, Vec3
from icu_gaze.core.people import Hand, Keypoint, People, Person, Ray
from icu_gaze.core.requests import CancelLook, Conversation, Gesture, LookAt, Speech, SpeechLevel
from icu_gaze.core.task import Hint, ObjectOfInterest, Objects, Sound, TaskProgress
from icu_gaze.evaluation.evaluator import EventEvaluator
from icu_gaze.evaluation.external import EventSource
from icu_gaze.evaluation.params import EvaluatorParams
from icu_gaze.evaluation.percepts import Percepts
from icu_gaze.evaluation.reaching import Reach
from icu_gaze.evaluation.tasks import Task
from icu_gaze.expression.animator import Animator
from icu_gaze.expression.params import ExpressionParams
from icu_gaze.hardware.bodies import Joints
from icu_gaze.head.model import Head
from icu_gaze.head.profile import load_head
from icu_gaze.head.trajectory import Trajectory
from icu_gaze.live.runner import Runner
from icu_gaze.perception.detection.detector import Detector
from icu_gaze.perception.detection.params import PerceptionParams
from icu_gaze.perception.detection.plugin import PersonDetector
from icu_gaze.perception.networks.models import Figure, FoundBody, FoundFace, Mesh, Models
from icu_gaze.perception.perceiver import Perceiver
from icu_gaze.perception.tracking.detection import Detection, Sighting
from icu_gaze.perception.tracking.params import TrackingParams
from icu_gaze.perception.tracking.tracker import Tracker
from icu_gaze.perception.video.camera import Camera
from icu_gaze.perception.video.frame import Depth, Frame
from icu_gaze.recording.runs.reader import Run
from icu_gaze.session.notices import RobotEvent
from icu_gaze.session.pipeline import Pipeline
from icu_gaze.session.speech import Speaker, Spoken

__all__ = [
    "Affect",
    "Animator",
    "AttentionParams",
    "Camera",
    "CancelLook",
    "Conversation",
    "Depth",
    "Detection",
    "Detector",
    "Emotion",
    "EvaluatorParams",
    "Event",
    "EventEvaluator",
    "EventSource",
    "Events",
    "ExpressionParams",
    "ExternalEvent",
    "Figure",
    "Focus",
    "FoundBody",
    "FoundFace",
    "Frame",
    "Gesture",
    "Hand",
    "Head",
    "Hint",
    "IdlePolicy",
    "InputError",
    "Joints",
    "Keypoint",
    "Look",
    "LookAt",
    "Mesh",
    "Models",
    "ObjectOfInterest",
    "Objects",
    "People",
    "Perceiver",
    "PerceptionParams",
    "Percepts",
    "Person",
    "PersonDetector",
    "Pipeline",
    "Policy",
    "Pose",
    "Quat",
    "Rank",
    "Ray",
    "Reach",
    "Robot",
    "RobotEvent",
    "Rule",
    "Run",
    "Runner",
    "Scene",
    "SelectiveAttention",
    "Sighting",
    "Sound",
    "Speaker",
    "Speech",
    "SpeechLevel",
    "Spoken",
    "Task",
    "TaskProgress",
    "Term",
    "Tracker",
    "TrackingParams",
    "Trajectory",
    "Utterance",
    "Vec3",
    "load_head",
    "load_run",
    "replay",
    "score",
    "simulate",
    "sweep",
    "updated",
]  # fmt: skip
