"""Gestures, on scripted skeletons with a pose model's noise and dropped frames."""

import math
from dataclasses import replace
from random import Random

import pytest

from icu_gaze.core.geometry import OPTICAL, Pose, Vec3
from icu_gaze.perception.tracking.detection import Detection, Sighting
from icu_gaze.perception.tracking.tracker import Tracker
from icu_gaze.sim import body

CAMERA = Pose(Vec3(0, 0, 1.4)) @ OPTICAL
EYES, FACING = Vec3(2, 0.3, 1.6), Vec3(-1, 0, 0)
CUP = Vec3(1.2, 1.5, 1.0)


def perform(script, seed=0, rate=10, duration=4, dropped=0.15, unsure=(), facing=FACING):
    """Each keypoint scatters by 1 cm across the image and 3 cm in depth."""
    tracker, random, history = Tracker(), Random(seed), []
    for t in (step / rate for step in range(duration * rate)):
        points = tuple(
            replace(
                point,
                position=CAMERA.local(point.position)
                + Vec3(*(random.gauss(0, spread) for spread in (0.01, 0.01, 0.03))),
                confidence=0.2 if point.name.endswith(unsure) else 1.0,
            )
            for point in body.skeleton(EYES, facing, t, **script(t))
        )
        detection = Detection(CAMERA.local(EYES), skeleton=points * (random.random() > dropped))
        history += tracker.step(Sighting(t, "odom", CAMERA, (detection,))).people
    return history


def share(history, gesture):
    return sum(bool(getattr(person, gesture)) for person in history) / len(history)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("rate", [10, 30])
@pytest.mark.parametrize("gesture", ["waving", "hand_raised", "grabbing", "pointing"])
def test_each_gesture_reads_as_itself_alone(gesture, rate, seed):
    pose = {"pointing_at": CUP} if gesture == "pointing" else {gesture: True}
    history = perform(lambda t: pose, seed, rate)
    assert share(history[2 * rate :], gesture) > 0.8
    for other in {"waving", "hand_raised", "grabbing", "pointing"} - {gesture}:
        assert share(history, other) < 0.1


@pytest.mark.parametrize("hertz", [1.2, 2, 3])
def test_slow_and_quick_waves_are_noticed_and_end(hertz):
    def script(t):
        swing = 0.1 * math.sin(math.tau * hertz * min(t, 3))
        return {"right_hand": EYES + Vec3(-0.1, 0.33 + swing, -0.1)}

    history = perform(script, duration=5)
    assert share(history[:20], "waving") > 0
    assert share(history[38:], "waving") == 0


@pytest.mark.parametrize(
    ("centre", "axis"),
    [
        pytest.param(Vec3(-0.3, 0.2, -0.6), Vec3(0, 1, 0), id="wiping a table"),
        pytest.param(Vec3(-0.1, 0.33, -0.1), Vec3(0, 0, 1), id="knocking"),
        pytest.param(Vec3(-0.15, 0, -0.15), Vec3(0, 1, 0), id="brushing teeth"),
    ],
)
def test_other_shaking_is_no_wave(centre, axis):
    history = perform(lambda t: {"right_hand": EYES + centre + axis * (0.1 * math.sin(12 * t))})
    assert share(history, "waving") == 0


def test_the_pointing_ray_passes_its_target():
    ray = perform(lambda t: {"pointing_at": CUP})[-1].pointing
    assert ray.direction.angle_to(CUP - ray.origin) < math.radians(8)


def test_unsure_wrists_make_no_hands_and_no_gestures():
    history = perform(lambda t: {"waving": True}, unsure="wrist")
    assert share(history, "hands") == share(history, "waving") == 0


@pytest.mark.parametrize(
    "view", [{"unsure": "elbow"}, {"facing": -FACING}], ids=["elbow unseen", "from behind"]
)
def test_on_a_doubtful_arm_only_a_hand_beside_the_head_is_raised(view):
    def raised(height, **view):
        hand = EYES + view.get("facing", FACING).cross(Vec3(0, 0, 0.33)) + Vec3(0, 0, height)
        return share(perform(lambda t: {"right_hand": hand}, **view)[10:], "hand_raised")

    assert raised(-0.24) > 0.8
    assert raised(-0.24, **view) == 0
    assert raised(0.0, **view) > 0.8


@pytest.mark.parametrize("rate", [10, 30])
def test_only_a_moving_hand_has_speed(rate):
    history = perform(lambda t: {"left_hand": EYES + Vec3(-0.3, 0.6 * t - 1, -0.5)}, rate=rate)
    left, right = zip(*(person.hands for person in history[rate:]), strict=True)
    assert sum(hand.velocity.y for hand in left) / len(left) == pytest.approx(0.6, abs=0.08)
    assert sum(hand.velocity.norm() > 0.4 for hand in right) < 0.05 * len(right)


@pytest.mark.parametrize("side", ["left_hand", "right_hand"])
@pytest.mark.parametrize("seed", range(3))
def test_a_hand_at_the_ear_is_not_raised_and_one_raised_through_the_side_is_no_wave(side, seed):
    outward = Vec3(0, -1 if side == "left_hand" else 1, 0)
    phone = EYES + outward * 0.15 + Vec3(0, 0, -0.12)
    assert share(perform(lambda t: {side: phone}, seed), "hand_raised") == 0

    def raising(t):
        lean = max(1.5 - 1.5 * t, 0.1)
        return {
            side: EYES
            + outward * (0.18 + 0.52 * math.sin(lean))
            + Vec3(0, 0, 0.52 * math.cos(lean) - 0.22)
        }

    history = perform(raising, seed)
    assert share(history, "waving") == 0
    assert share(history[20:], "hand_raised") > 0.8


def test_a_small_wave_at_the_shoulder_is_a_wave():
    def script(t):
        return {"right_hand": EYES + Vec3(-0.2, 0.27 + 0.045 * math.sin(15 * t), -0.31)}

    assert share(perform(script)[20:], "waving") > 0.3


def test_a_clap_beside_the_head_is_no_greeting():
    def script(t):
        middle, gap = EYES + Vec3(-0.25, 0.25, -0.15), Vec3(0, 0.1 + 0.07 * math.sin(15 * t), 0)
        return {"left_hand": middle - gap, "right_hand": middle + gap}

    history = perform(script)
    assert share(history, "waving") == share(history, "hand_raised") == 0


@pytest.mark.parametrize("spot", [Vec3(1.2, 1.2, 0), Vec3(0.8, 0.5, 0), Vec3(0, 0, 1.4)])
def test_the_floor_and_the_camera_can_be_pointed_at(spot):
    assert share(perform(lambda t: {"pointing_at": spot})[10:], "pointing") > 0.8


def test_hanging_arms_point_at_nothing():
    assert share(perform(lambda t: {}), "pointing") == 0
