import math
from itertools import pairwise
from random import Random

import pytest
from expression.stage import BUNDLED, TICK, Stage

from icu_gaze.core.geometry import Z_AXIS, Pose, Quat, Vec3
from icu_gaze.expression.gaze.saccade import eyes_alive_progress

LIFELESS = {"signs_of_life": False}


def settled(head="bit", changes=None, yaw=0):
    stage = Stage(head, changes).look(yaw, head_alignment=1.0)
    stage.watch(3)
    return stage


def first_move(values, start=0.0, by=0.05):
    return next(i for i, value in enumerate(values) if abs(value - start) > by)


def test_the_eyes_set_off_and_arrive_before_the_head():
    stage = settled().look(30)
    seen = stage.watch(1.5, lambda: (stage.gaze_angles()[0], stage.head_angles()[0]))
    gaze, head = zip(*seen, strict=True)
    assert first_move(gaze) + 2 <= first_move(head)
    arrived = next(i for i, yaw in enumerate(gaze) if yaw > 28)
    assert head[arrived] < head[-1] / 2


def test_the_head_is_quick_for_a_startle_and_slow_and_late_in_free_viewing():
    def turn(kind):
        stage = settled().look(60, kind=kind)
        speeds = stage.watch(3, lambda: stage.servos.velocities["neck_pan"])
        return max(speeds), first_move(speeds, by=1e-6)

    speeds, starts = zip(*map(turn, ("exogenous", "endogenous", "spontaneous")), strict=True)
    assert speeds[0] > 1.2 * speeds[1] > 2 * speeds[2]
    assert starts[0] < starts[1] < starts[2]


@pytest.mark.parametrize(
    ("shift", "alignment", "least", "most"),
    [(10, None, 0.02, 0.2), (70, None, 0.8, 0.95), (10, 1.0, 0.9, 1.01), (25, 0.0, -0.01, 0.01)],
)
def test_the_head_takes_its_share_of_a_shift(shift, alignment, least, most):
    stage = settled().look(shift, head_alignment=alignment)
    stage.watch(2)
    assert least < stage.head_angles()[0] / shift < most
    assert stage.error() < 0.1


def test_a_glance_turns_the_head_as_far_as_the_eyes_need():
    stage = settled().look(70, head_alignment=0.0)
    stage.watch(2)
    assert 35 < stage.head_angles()[0] < 45
    assert stage.error() < 0.1


def test_max_speed_holds_the_neck_back():
    stage = settled().look(60, max_speed=0.5)
    assert max(stage.watch(5, lambda: stage.servos.velocities["neck_pan"])) <= 0.5
    assert stage.error() < 0.1


def test_the_eyes_stay_on_target_while_the_neck_turns():
    stage = settled().look(30, head_alignment=1.0)
    stage.watch(0.3)
    assert stage.head_angles()[0] < 20
    assert max(stage.watch(1, stage.error)) < 0.3


def test_the_eyes_make_up_for_a_neck_that_is_slower_than_its_profile_says():
    stage = settled()
    stage.servos.params = type(stage.servos.params)(neck_speed=0.3)
    stage.look(30, head_alignment=1.0).watch(0.7)
    assert stage.head_angles()[0] < 12
    assert max(stage.watch(0.8, stage.error)) < 1.5


def test_both_eyes_converge_on_a_near_target():
    stage = Stage().look(15, -10, 0.4)
    stage.watch(2)
    for link in stage.head.gaze_links:
        ray = stage.head.ray(link, stage.servos.positions)
        assert math.degrees(ray.direction.angle_to(stage.focus.position - ray.origin)) < 0.05
    assert stage.degrees("right_eye_pan") - stage.degrees("left_eye_pan") > 10


def walk_past(stage, seconds, start):
    """Someone at 1 m/s, measured 150 ms ago. Gives the errors."""
    errors = []
    for _ in range(round(seconds / TICK)):
        now, velocity = stage.t + TICK, Vec3(0.0, 1.0, 0.0)
        position = start + velocity * now
        stage.change(position=position - velocity * 0.15, velocity=velocity, measured=now - 0.15)
        stage.tick()
        errors.append(stage.change(position=position).error())
    return errors


@pytest.mark.parametrize(("predict", "least", "most"), [(True, 0, 0.3), (False, 4, 8)])
def test_pursuit_predicts_across_the_sensors_delay(predict, least, most):
    stage = Stage(changes={"pursuit.forecast.enabled": predict}).look(0)
    errors = walk_past(stage, 2, stage.place(0) - Vec3(0.0, 1.0, 0.0))
    assert least <= min(errors[50:]) <= max(errors[50:]) < most


def test_a_saccade_catches_up_with_a_target_that_got_away():
    stage = Stage().look(0)
    start = stage.place(0) - Vec3(0.0, 1.0, 0.0)
    walk_past(stage, 1, start)
    errors = walk_past(stage, 0.5, start + Vec3(0.0, 0.25, 0.0))
    assert errors[0] > 6
    assert max(errors[8:]) < 1


def test_a_target_that_is_no_longer_measured_is_not_followed_for_ever():
    stage = Stage().look(0, velocity=Vec3(0.0, 1.0, 0.0))
    assert max(stage.watch(4, stage.error)) < 16
    assert stage.error() < 0.1


def test_the_gaze_holds_while_the_base_turns():
    stage, errors = settled(), []
    for i in range(100):
        stage.mount = Pose(orientation=Quat.about(Z_AXIS, 0.5 * TICK * i))
        stage.tick()
        gaze = stage.head.gaze(stage.servos.positions)
        errors.append(
            gaze.direction.angle_to(stage.mount.local(stage.focus.position) - gaze.origin)
        )
    assert math.degrees(max(errors[25:])) < 0.5


def test_a_new_target_in_mid_turn_does_not_jerk_the_neck():
    stage = settled().look(60)

    def pan():
        return stage.servos.commanded["neck_pan"]

    path = stage.watch(0.5, pan) + stage.look(-40).watch(2.5, pan)
    for _ in range(2):
        path = [(b - a) / TICK for a, b in pairwise(path)]
    assert max(abs(b - a) for a, b in pairwise(path)) < max(map(abs, path)) / 3
    assert stage.error() < 0.1


def test_looking_away_uses_the_eyes_alone():
    stage = settled().change(aversion_yaw=0.2, aversion_pitch=-0.1)
    stage.watch(1)
    assert stage.head_angles() == pytest.approx((0, 0), abs=1e-6)
    assert stage.gaze_angles() == pytest.approx((math.degrees(0.2), math.degrees(-0.1)), rel=0.06)


def test_a_head_without_eyes_looks_away_with_its_neck():
    stage = settled("bit_pan_tilt").change(aversion_yaw=0.2)
    stage.watch(1)
    assert stage.head_angles()[0] == pytest.approx(math.degrees(0.1), rel=0.01)


@pytest.mark.parametrize("head", BUNDLED)
def test_a_target_behind_gives_the_nearest_pose_and_no_swinging(head):
    stage, random, pans = Stage(head, LIFELESS).look(170), Random(1), []
    stage.watch(3)
    for _ in range(200):
        stage.change(position=stage.place(180 + random.uniform(-8, 8))).tick()
        pans.append(stage.degrees("neck_pan"))
    assert min(pans) == pytest.approx(100, abs=0.01)
    assert stage.gaze_angles()[0] == pytest.approx(140 if stage.head.eyes else 100, abs=1.5)


def test_someone_who_passes_behind_is_met_on_the_other_side():
    stage = Stage().look(90)
    for yaw in range(90, 270):
        stage.change(position=stage.place(yaw)).tick()
    stage.watch(3)
    assert stage.error() < 0.1


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("head", BUNDLED)
def test_noise_on_a_still_target_and_on_the_encoders_moves_nothing(head, seed):
    stage, random, sent = Stage(head, LIFELESS).look(20, is_person=True), Random(seed), []
    for _ in range(500):
        yaw, pitch, distance = random.gauss(20, 0.3), random.gauss(5, 0.3), random.gauss(2, 0.04)
        velocity = Vec3(*(random.gauss(0, 0.04) for _ in range(3)))
        stage.change(
            position=stage.place(yaw, pitch, distance), velocity=velocity, measured=stage.t
        )
        stage.tick({n: p + random.gauss(0, 0.0007) for n, p in stage.servos.positions.items()})
        sent.append(stage.sent)
    assert len(set(sent[150:])) == 1
    assert stage.change(position=stage.place(20, 5)).error() < 0.3


def test_a_target_that_creeps_is_not_lost_in_the_dead_band():
    stage, errors = settled(), []
    for i in range(500):
        stage.change(position=stage.place(0.01 * i)).tick()
        errors.append(stage.error())
    assert max(errors) < 1.2


def test_the_eyes_alive_saccade_has_the_published_speeds():
    speeds = [eyes_alive_progress((x - 0.5) / 6)[1] for x in range(1, 7)]
    published = [14 * math.exp(-math.pi / 4 * (x - 3) ** 2) for x in range(1, 7)]
    assert [14 * speed / speeds[2] for speed in speeds] == pytest.approx(published)
    stage = settled(changes={"saccade.profile": "eyes_alive"}).look(15)
    stage.watch(0.4)
    assert stage.error() < 0.3


def test_a_focus_can_ask_for_a_slower_saccade():
    def ticks_to_arrive(speed):
        stage = Stage(changes={"signs_of_life": False}).look(0)
        stage.watch(1)
        errors = stage.look(12, saccade_speed=speed).watch(1, stage.error)
        return sum(error > 2 for error in errors)

    assert ticks_to_arrive(0.2) > ticks_to_arrive(1) + 3


def test_a_slow_look_that_cuts_into_a_turn_first_stops_the_neck():
    stage = Stage().look(35, kind="commanded", head_alignment=1.0)
    stage.watch(0.3)
    cut_at = stage.degrees("neck_pan")
    stage.look(-35, kind="commanded", head_alignment=1.0, max_speed=0.2)
    pans = stage.watch(16, lambda: stage.degrees("neck_pan"))
    assert max(pans) < cut_at + 20
    assert pans.index(max(pans)) < 40
    assert pans[-1] == pytest.approx(-35, abs=2)
