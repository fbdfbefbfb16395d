"""Speed limits hold from where the joint is, whatever comes between the plan and the servo."""

import math
from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest
from expression.plant import INTERRUPTIONS, Plant
from support.controllers import CONTROLLERS

from icu_gaze.expression.safety.controller_clock import RIPPLE, ControllerClock
from icu_gaze.expression.safety.stream import Stream
from icu_gaze.head.trajectory import Point, Trajectory

LIMIT = math.pi


def any_plant(random):
    return Plant(
        rate=random.choice([50, 100, 200, 1000]),
        lag=random.choice([0, 0, 0.01, 0.03, 0.1, 0.15]),
        state_rate=random.choice([50, 100, 200]),
        state_delay=random.choice([0, 0.005, 0.02]),
        jitter=0.003,
        noise=random.choice([0, 0.001]),
        seed=random.randrange(1000),
    )


def any_turn(random):
    plant = any_plant(random).turning(
        end=random.choice([70, 70, -20]),
        kind=random.choice(["exogenous", "commanded"]),
        max_speed=random.choice([None, None, None, 0.3, 0.8]),
    )
    return plant.run(random.uniform(0, 1))


@pytest.mark.parametrize("trouble", INTERRUPTIONS)
def test_no_interruption_makes_the_neck_leap(trouble):
    random = Random(trouble)
    for _ in range(25):
        plant = any_turn(random).run(random.choice([0.1, 0.12, 0.17, 0.33, 0.6]), trouble)
        assert plant.run(0.4).fastest() <= 1.25 * LIMIT, plant


@pytest.mark.parametrize("trouble", INTERRUPTIONS)
@pytest.mark.parametrize("seconds", [0.17, 1])
def test_the_turn_is_finished_afterwards(trouble, seconds):
    plant = Plant("bit", lag=0.03).turning().run(0.4).run(seconds, trouble).run(3)
    plant.stage.servos.place(dict(zip(plant.joints, plant.positions, strict=True)))
    assert plant.stage.error() < 0.3
    assert plant.stage.degrees("neck_pan") > 65
    assert plant.stage.animator.held == []


def test_eyes_do_not_leap_when_the_controller_misses_a_saccade():
    for moment in (0, 0.02, 0.04, 0.06):
        plant = Plant("bit").turning(0, 40).run(moment).run(0.12, "inactive").run(0.5)
        eye = plant.joints.index("left_eye_pan")
        assert plant.fastest(eye) <= 1.25 * plant.stage.head.joints["left_eye_pan"].velocity


def test_wrong_readings_in_a_turn_make_no_leap():
    random = Random(0)
    faults = [lambda _: 0.0, lambda at: at + 1.4, lambda at: at - 0.3, lambda at: at + 0.1]
    for _ in range(40):
        plant, fault = any_turn(random), random.choice(faults)
        plant.wrong.extend(random.choice([[fault], [fault] * 2, [fault, None, None] * 8]))
        assert plant.run(0.6).fastest() <= 1.25 * LIMIT, plant


@pytest.mark.parametrize("errors", [[1.4], [-0.05], [0.2], [0.5, 0.5], [-0.7, 0] * 20])
def test_wrong_readings_move_nothing_at_rest(errors):
    plant = Plant("bit").turning(40, 40).run(2)
    plant.path.clear()
    plant.wrong.extend(lambda at, error=error: at + error for error in errors)
    plant.run(1)
    assert max(map(plant.fastest, range(len(plant.joints)))) < 1e-3
    assert plant.silent == 0


@pytest.mark.parametrize(
    "ways",
    [
        {"lag": 0.15},
        {"lag": 0.03, "dead_time": 0.04},
        {"noise": 0.002},
        {"dead_time": 0.1, "known_lag": 0.1},
        {"state_rate": 10},
    ],
    ids=str,
)
def test_an_imperfect_servo_is_not_interrupted(ways):
    plant = Plant("bit", **ways)
    for yaw in (60, -60, -40):
        plant.stage.look(yaw, kind="exogenous", is_person=True)
        for _ in range(12):
            assert plant.run(0.1).stage.animator.held == []
    assert plant.silent == 0


def speed_ratios(plant):
    """From update to update, against the plan's, wherever that is over a tenth of the limit."""
    ratios = []
    for (t, at), (then, to) in pairwise(plant.run(1.2).updates[-round(1.2 * plant.rate) :]):
        if abs(planned := plant.planned(then) - plant.planned(t)) > 0.1 * LIMIT * (then - t):
            ratios.append((to - at) / planned)
    return min(ratios), max(ratios)


@pytest.mark.parametrize("rate", [50, 100, 200, 1000])
@pytest.mark.parametrize("jitter", [0, 0.004])
def test_the_speed_does_not_ripple(rate, jitter):
    plant = Plant(rate=rate, jitter=jitter, seed=rate).turning(kind="exogenous")
    assert speed_ratios(plant) == pytest.approx((1, 1), abs=0.1)


def like_the_node(distribution, rate, seed):
    """It plans ahead, its timer is late, and its messages take time."""
    ways = {"jitter": 0.004, "lead": 0.005, "lateness": 5, "distribution": distribution}
    return Plant(rate=rate, seed=seed, **ways).turning(kind="exogenous")


def fastest_update(plant, seconds):
    """Above 200 Hz, as many updates as fill 5 ms count as one."""
    updates = plant.run(seconds).updates[-round(seconds * plant.rate) - 1 :]
    pairs = zip(updates, updates[max(1, plant.rate // 200) :], strict=False)
    return max(abs(to - at) / (then - t) for (t, at), (then, to) in pairs)


@pytest.mark.parametrize("rate", [100, 200, 1000])
def test_a_controller_that_splices_messages_follows_the_plan(rate):
    assert speed_ratios(like_the_node("next", rate, rate)) == pytest.approx((1, 1), abs=0.02)


@pytest.mark.parametrize("distribution", CONTROLLERS)
@pytest.mark.parametrize("rate", [100, 200, 1000])
def test_no_single_update_leaps_when_a_controller_comes_back(distribution, rate):
    for seed, (moment, seconds) in enumerate([(0.2, 0.12), (0.4, 0.17), (0.6, 0.33)]):
        plant = like_the_node(distribution, rate, seed).run(moment).run(seconds, "inactive")
        assert fastest_update(plant, 0.8) <= 1.05 * LIMIT, plant
        assert plant.stage.animator.held == []


def test_the_eyes_keep_their_pace_while_the_neck_is_held():
    stream, still = Stream(), Point(0.0, (0.0, 0.0), (0.0, 0.0))
    waiting = Trajectory(("neck", "eye"), (still, still._replace(time=0.25)), 1.0)
    saccade = replace(waiting, points=(still, Point(0.04, (0.0, 0.2), (0.0, 5.0))))
    assert len(stream.message(waiting, 1.0, 1.02, ["neck"]).points) == 1
    assert stream.message(waiting, 1.01, 1.02, ["neck"]) is None
    assert len(stream.message(saccade, 1.01, 1.02, ["neck"]).points) == 2


def test_without_stamps_it_ripples_as_upstream_does_and_a_slowed_neck_keeps_its_limit():
    plant = Plant(stamped=False).turning(kind="exogenous")
    slowest, fastest = speed_ratios(plant)
    assert slowest < 0.8
    assert 1.5 < fastest < RIPPLE
    plant = Plant(stamped=False).turning(kind="exogenous")
    plant.stage.animator.neck_share = 1 / RIPPLE
    assert plant.run(1.5).fastest(window=0.005) <= LIMIT


@pytest.mark.parametrize(("skew", "offset"), [(0.01, 0), (-0.06, 0), (0.3, 0.3), (-40, -40)])
def test_a_clock_that_differs_is_told_from_a_late_reading(skew, offset):
    clock, random = ControllerClock(), Random(0)
    changes = 0
    for t in (i / 50 for i in range(500)):
        delay = 0.5 if 4 < t < 4.5 else random.uniform(0, 0.015)
        changes += clock.hear(t + skew - delay, t)
    assert (clock.offset, changes) == (pytest.approx(offset, abs=0.02), bool(offset))
    for t in (i / 50 for i in range(500, 600)):
        clock.hear(t, t)
    assert clock.offset == 0
