import math
from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest
from expression.stage import BUNDLED, TICK, Stage, assert_within_limits

from icu_gaze.config.params import declarations, updated
from icu_gaze.core.focus import Focus
from icu_gaze.core.geometry import Pose, Quat, Vec3
from icu_gaze.expression.params import ExpressionParams
from icu_gaze.head.controller import Controller
from icu_gaze.head.profile import read_profile

ABSURD = (math.nan, math.inf, -math.inf, 1e300, -1e8, 0.0, 1e-300)


def wild_focus(random, stage):
    def number(low, high):
        return random.choice(ABSURD) if random.random() < 0.05 else random.uniform(low, high)

    near = stage.place(0, 0, 0)
    position = random.choice(
        [
            Vec3(number(-3, 3), number(-3, 3), number(-1, 4)),
            near + Vec3(number(-0.1, 0.1), number(-0.1, 0.1), number(-0.1, 0.1)),
            stage.place(random.choice([180, -179.9, 179.9, 90]), random.choice([0, 90, -90])),
            (stage.mount @ stage.head.home).position,
        ]
    )
    return Focus(
        stage.t,
        "world",
        position,
        target=random.choice(["", "a", "b"]),
        is_person=random.random() < 0.5,
        velocity=Vec3(number(-5, 5), number(-5, 5), number(-1, 1)),
        measured=stage.t - number(-0.1, 0.6),
        since=number(0, 10),
        kind=random.choice(["endogenous", "exogenous", "spontaneous", "commanded"]),
        expression=random.choice(["neutral", "positive", "negative", "surprise"]),
        intensity=number(-1, 2),
        gesture=random.choice(["", "", "nod", "shake"]),
        aversion_yaw=random.choice([0.0, number(-1, 1)]),
        aversion_pitch=random.choice([0.0, number(-1, 1)]),
        head_alignment=random.choice([None, number(-1, 2)]),
        max_speed=random.choice([None, None, number(-1, 4)]),
        in_company=random.random() < 0.8,
    )


def wild_params(random):
    changes = {}
    for name, declared in declarations(ExpressionParams).items():
        if isinstance(declared.default, bool):
            changes[name] = random.random() < 0.8
        elif declared.choices:
            changes[name] = random.choice(declared.choices)
        elif not name.endswith("_shift") and random.random() < 0.3:
            changes[name] = random.choice(declared.range)
    shares = {"neck.least_share": 0.1, "neck.greatest_share": 0.9}
    changes |= zip(shares, sorted(changes.get(*each) for each in shares.items()), strict=True)
    return updated(ExpressionParams(), changes)


def torment(stage, seed, ticks, retune=False):
    random = Random(seed)
    controller = Controller(tuple(stage.head.joints), tuple(stage.head.rest.values()))
    restlessness, jitter = random.choice([1.0, 0.2, 0.03]), seed % 2
    for _ in range(ticks):
        if random.random() < restlessness:
            stage.focus = wild_focus(random, stage)
        if retune and random.random() < 0.03:
            stage.animator.params = wild_params(random)
        dt = random.choice([0.001, 0.013, 0.021, 0.026, 0.09, 0.3]) if jitter else TICK
        stage.tick(dt=dt)
        assert_within_limits(stage.head, controller.set_point(stage.t), stage.sent)
        controller.command(stage.sent, stage.t)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("head", BUNDLED)
def test_no_sequence_of_targets_breaks_a_limit(head, seed):
    torment(Stage(head), seed, 500)


@pytest.mark.parametrize("seed", range(6))
def test_no_tuning_breaks_a_limit(seed):
    torment(Stage(), seed, 500, retune=True)


def narrowed(limits):
    profile = read_profile("bit")
    return replace(profile, anatomy=replace(profile.anatomy, limits=limits)).head()


@pytest.mark.parametrize("seed", range(4))
def test_a_profiles_own_limits_hold_too(seed):
    limits = {
        "neck_pan": {"lower": -0.1, "upper": 0.4, "velocity": 0.7},
        "neck_tilt": {"acceleration": 0.5},
        "left_eye_pan": {"lower": -0.02, "upper": 0.02, "acceleration": 5000},
        "left_lid": {"velocity": 2},
    }
    torment(Stage(narrowed(limits)), seed, 500)


def test_a_joint_found_outside_its_profiles_range_comes_back_without_a_jump():
    stage = Stage(narrowed({"neck_pan": {"lower": -0.3, "upper": 0.3}})).look(80)
    stage.servos.positions["neck_pan"] = 1.2
    stage.servos.restart()
    pans = [1.2, *stage.watch(2, lambda: stage.servos.commanded["neck_pan"])]
    assert max(pans) == 1.2
    assert max(abs(a - b) for a, b in pairwise(pans)) <= math.pi * TICK + 1e-9
    assert pans[-1] == pytest.approx(0.3)


def test_the_head_keeps_to_its_target_through_nonsense():
    stage = Stage().look(25, 10)
    stage.watch(1)
    good, mount = stage.focus, stage.mount
    stage.change(position=Vec3(math.nan, 0.0, 0.0), target="other").watch(0.5)
    stage.focus, stage.mount = good, Pose(Vec3(math.inf, 0.0, 0.0), Quat())
    stage.watch(0.5)
    stage.mount = mount
    assert stage.error() < 0.1


def test_the_head_stops_by_itself_when_commands_cease():
    stage = Stage().look(80)
    stage.watch(0.3)
    assert stage.servos.velocities["neck_pan"] > 0.5
    stage.servos.advance(stage.t + 1.5)
    assert max(map(abs, stage.servos.velocities.values())) < 1e-6
    assert stage.sent.stamp == 0
    assert set(stage.sent.points[-1].velocities) == {0.0}
