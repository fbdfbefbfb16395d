"""Which topics a recording holds. Names are relative to the robot's namespace, or absolute."""

from icu_gaze.core.signals import SHARED_TOPIC

SIDE_INPUTS = (
    "objects",
    "task_progress",
    "sound_direction",
    "emotion",
    "speech",
    "robot_speaking",
    "gesture",
    SHARED_TOPIC,
)
IMAGES = ("image_raw", "image_raw/compressed", "camera_info", "depth/image_raw")
TRANSFORMS = ("/tf", "/tf_static")
OUTPUTS = ("events", "engagement", "affect", "focus", "joint_trajectory", "joint_states")
CONTEXT = ("saved_state", "robot_description", "/parameter_events", "/diagnostics")
PUZZLE = ("puzzle/pointer", "puzzle/state")

INPUTS = ("people", "voice_activity", *SIDE_INPUTS, *TRANSFORMS)
RECORDED = (*INPUTS, *OUTPUTS, *CONTEXT, *PUZZLE)
SHARED = (*(name for name in RECORDED if name.startswith("/")), "/clock")
