"""The driver's promises, on an ideal bus."""

import math
import random
from contextlib import suppress
from dataclasses import replace

import pytest
from support.buses_bench import DT, NECK, Bench, IdealBus, head_named, pan_tilt

from icu_gaze.core.errors import InputError
from icu_gaze.core.focus import Focus
from icu_gaze.core.geometry import Pose, Vec3
from icu_gaze.expression.animator import Animator
from icu_gaze.expression.params import ExpressionParams
from icu_gaze.hardware.driver import LONGEST_STEP
from icu_gaze.hardware.parking import park
from icu_gaze.hardware.servo_file import Calibration, Servo, Wiring
from icu_gaze.head.trajectory import Point, Trajectory

WIRING = Wiring("dynamixel_x", "tty")
UNIT = WIRING.kind.unit
PAN_TILT = pan_tilt(WIRING)


def rig(pan=2048, calibration=PAN_TILT, head="bit_pan_tilt"):
    bus = IdealBus({servo.id: 2048 for servo in calibration.joints.values()} | {1: pan})
    return Bench(calibration, bus.advance, lambda _: bus, head), bus.servos


def bit_without(*joints):
    names = [name for name in head_named("bit").joints if name not in joints]
    servos = {n: Servo("bus", i, 2048, 1, (800, 3500), 7.0) for i, n in enumerate(names, 1)}
    return Calibration({"bus": WIRING}, servos)


def after_parking(head="bit_pan_tilt", calibration=PAN_TILT, falls=0, **tilt):
    """The servos, once the driver has ended. A limp tilt `falls` so many steps at each reading."""
    joints = calibration.joints | {"neck_tilt": replace(calibration.joints["neck_tilt"], **tilt)}
    bench, servos = rig(calibration=replace(calibration, joints=joints), head=head)
    bench.run(0.5)
    bench.driver.park(bench.t, 0.3)
    bench.until(bench.driver.is_parked)
    axis = bench.driver.axes["neck_tilt"]
    read, servo = axis.bus.positions, servos[axis.servo.id]

    def positions(ids):
        servo.position += falls * (servo.goal is None)
        return read(ids)

    axis.bus.positions = positions
    bench.driver.close(release=True)
    return {name: servos[each.id] for name, each in joints.items()}


def test_at_exit_only_the_joints_that_hold_the_head_up_stay_powered(caplog):
    servos = after_parking("bit", bit_without())
    assert {n for n, servo in servos.items() if servo.goal} == {"neck_tilt", "neck_roll"}
    assert "neck_tilt, neck_roll: left powered" in caplog.text


@pytest.mark.parametrize("tilt", [{"park": 2300}, {"balanced": True}], ids=str)
def test_a_head_that_rests_without_power_is_let_go(tilt):
    assert not any(servo.goal for servo in after_parking(**tilt).values())


def test_a_head_that_falls_from_its_park_is_caught():
    tilt = after_parking(falls=5, park=2300)["neck_tilt"]
    assert tilt.goal == pytest.approx(tilt.position, abs=1)
    assert abs(tilt.position - 2300) * UNIT < 0.05


def test_a_head_that_has_not_reached_its_park_stays_powered():
    joints = PAN_TILT.joints | {"neck_tilt": replace(PAN_TILT.joints["neck_tilt"], park=2300)}
    bench, servos = rig(calibration=replace(PAN_TILT, joints=joints))
    bench.reach(0.0, 0.0)
    bench.driver.close(release=True)
    assert (servos[1].goal, servos[2].goal) == (None, 2048)


def park_in_its_own_time(bench):
    park(bench.driver, 0.1, 1 / DT, lambda: bench.t, bench.step)
    bench.driver.close(release=True)


def test_a_shaft_that_lags_reaches_its_park_before_it_is_let_go(caplog):
    bench, servos = rig()
    bench.run(2)
    bench.reach(0.7, 0.0)
    bench.run(2)
    bench._advance = lambda dt: bench.driver.axes["neck_pan"].bus.advance(dt / 3)
    park_in_its_own_time(bench)
    assert (servos[1].position, servos[1].goal) == (pytest.approx(2048, abs=3), None)
    assert "not parked" not in caplog.text


def test_a_servo_that_fails_on_its_way_to_the_park_is_named(caplog):
    bench, servos = rig()
    bench.reach(0.7, 0.0)
    servos[1].answers = False
    park_in_its_own_time(bench)
    assert "not parked: neck_pan (id 1 on tty) does not answer" in caplog.text


def wild_trajectory(chance, t):
    def values():
        wild = (math.nan, math.inf, -1e308, 1e6, -1e5, 40.0)
        return tuple(
            chance.choice(wild) if chance.random() < 0.1 else chance.uniform(-3, 3) for _ in NECK
        )

    times = sorted(chance.choice((0, 1e-9, 1e-3, 0.1, 2, 1e9)) * chance.random() for _ in range(3))
    fields = chance.randint(1, 3)
    points = [Point(time, *(values() for _ in range(fields))) for time in times]
    points[-1] = points[-1]._replace(velocities=(0.0, 0.0))
    return Trajectory(NECK, tuple(points), chance.choice((0, 0, t + chance.uniform(-1, 1))))


@pytest.mark.parametrize("seed", range(12))
def test_no_command_fault_or_stall_takes_a_goal_past_a_limit_or_too_fast(seed):
    chance = random.Random(seed)
    low, high = chance.randint(900, 2000), chance.randint(2100, 3600)
    gear, speed = chance.choice((0.5, 1, 2)), chance.uniform(0.5, 9)
    servo = Servo("bus", 1, 2048, chance.choice((1, -1)), (low, high), speed, gear)
    calibration = replace(PAN_TILT, joints={**PAN_TILT.joints, "neck_pan": servo})
    bench, servos = rig(chance.randint(low - 100, high + 100), calibration)
    pan, joint = servos[1], bench.head.joints["neck_pan"]
    low, high = (
        max(low, 2048 - joint.upper / gear / UNIT),
        min(high, 2048 + joint.upper / gear / UNIT),
    )
    driven = 0
    for _ in range(1500):
        while chance.random() < 0.15:
            with suppress(InputError):
                bench.driver.command("joint_trajectory", wild_trajectory(chance, bench.t), bench.t)
        if chance.random() < 0.01:
            pan.answers, pan.blocked = chance.random() < 0.8, chance.random() < 0.2
        before, dt = pan.goal, chance.choices((DT, 0, 0.03, 3), (90, 3, 6, 1))[0]
        bench.step(dt)
        if pan.goal is not None and pan.goal not in (before, round(pan.position)):
            driven += 1
            assert min(low, before) <= pan.goal <= max(high, before)
            most = min(speed, joint.velocity) * min(dt, LONGEST_STEP) / gear / UNIT
            assert abs(pan.goal - before) <= most + 1
    assert driven > 20
    pan.answers, pan.blocked = True, False
    bench.reach(0.0, 0.0)


def test_it_stays_put_until_commanded_sets_off_softly_and_holds_when_commands_stop():
    bench, servos = rig(pan=2400)
    bench.run(3)
    assert servos[1].goal == 2400
    bench.send(-0.6, 0.0)
    bench.run(0.2)
    assert 0 < (2400 - servos[1].goal) * UNIT < 0.07
    bench.run(10)
    assert servos[1].goal == round(2048 - 0.6 / UNIT)
    assert not bench.trouble


def test_a_joint_a_little_out_of_range_creeps_back_and_one_far_out_is_left_limp():
    bench, servos = rig(pan=2570 + 200)
    bench.run(0.5)
    assert 0 < (2770 - servos[1].goal) * UNIT <= 0.15
    bench.until(lambda: servos[1].goal == 2570)
    bench, servos = rig(pan=100)
    bench.run(0.5)
    assert servos[1].goal is None
    assert "far out of range" in bench.trouble


def test_the_limits_set_in_a_servo_count_too():
    bench, servos = rig(pan=2400)
    servos[1].limits = 1900, 2300
    bench.until(lambda: "set to keep within 1900 to 2300" in bench.trouble)
    servos[1].position = 2200
    bench.until(lambda: not bench.trouble)
    bench.send(-0.7, 0.0)
    bench.run(3)
    assert servos[1].goal == 1900
    assert bench.driver.out_of_reach() == ["neck_pan"]


def test_a_jammed_servo_is_let_go_for_ever_longer_and_forgets_the_old_command():
    bench, servos = rig()
    servos[1].blocked = True
    rests = []
    for _ in range(3):
        bench.until(
            lambda: bench.send(0.7, 0.3) or "neck_pan (id 1 on tty) is jam" in bench.trouble
        )
        began = bench.t
        assert servos[1].goal is None
        bench.until(lambda: servos[1].goal)
        rests.append(round(bench.t - began))
    assert rests == [2, 4, 8]
    servos[1].blocked = False
    bench.run(3)
    assert bench.positions == pytest.approx({"neck_pan": 0.0, "neck_tilt": 0.3}, abs=0.01)


def test_a_hot_servo_rests_until_it_has_cooled():
    bench, servos = rig()
    bench.run(1)
    servos[2].temperature = 66
    bench.until(lambda: "neck_tilt (id 2 on tty) is hot, at 66 °C" in bench.trouble)
    servos[2].temperature = 58
    bench.run(20)
    assert servos[2].goal is None
    servos[2].temperature = 54
    bench.reach(0.1, 0.1)


def test_a_servo_that_lost_its_power_for_a_moment_is_turned_on_again():
    bench, servos = rig()
    bench.run(1)
    bench.driver.axes["neck_pan"].bus.move = lambda goals: None
    servos[1].goal = None
    bench.until(lambda: "turned itself off" in bench.trouble)
    bench.until(lambda: not bench.trouble)


def test_parking_ignores_commands_and_keeps_the_speed_limit():
    servo = replace(PAN_TILT.joints["neck_pan"], park=1600, speed=0.5)
    bench, servos = rig(2500, replace(PAN_TILT, joints={**PAN_TILT.joints, "neck_pan": servo}))
    bench.run(2)
    duration = bench.driver.park(bench.t, 1.0)
    bench.send(0.7, 0.7)
    assert duration > 900 * UNIT / 0.5
    bench.until(bench.driver.is_parked, duration + 0.1)
    assert (servos[1].goal, servos[2].goal) == (pytest.approx(1600, abs=1), 2048)


def test_gaze_goes_on_without_a_part_of_the_face_but_not_without_an_eye():
    bench, _ = rig(calibration=bit_without("left_whiskers"), head="bit")
    bench.reach(*[0.1] * 10)
    assert [*bench.driver.estimated()] == ["left_whiskers"]
    with pytest.raises(InputError, match="no servo moves left_eye_pan"):
        rig(calibration=bit_without("left_eye_pan"), head="bit")
    with pytest.raises(InputError, match=r"unknown joint 'neck_roll'.*head:="):
        rig(calibration=bit_without())


def test_under_expression_no_healthy_servo_is_let_go_but_a_held_one_is():
    bench, servos = rig(calibration=bit_without(), head="bit")
    animator = Animator(bench.head, ExpressionParams())

    def look(y, seconds):
        troubles, since = set(), bench.t
        for _ in range(round(seconds / 0.02)):
            focus = Focus(bench.t, "", position=Vec3(1.5, y, 1.4), measured=bench.t, since=since)
            if trajectory := animator.step(bench.t, focus, bench.positions, Pose(), 0.0):
                bench.driver.command("joint_trajectory", trajectory, bench.t)
            bench.run(0.02)
            troubles.add(bench.trouble)
        return troubles - {""}

    assert not look(1.5, 3) | look(-1.5, 2)
    assert bench.positions["neck_pan"] < -0.3
    servos[1].blocked = True
    assert look(1.5, 2) == {"neck_pan (id 1 on tty) is jammed or held, so it was let go"}
    servos[1].blocked = False
    look(1.5, 6)
    assert bench.positions["neck_pan"] > 0.3
