"""The budget, on imagined people and an imagined clock."""

from collections import defaultdict
from itertools import pairwise

import numpy as np
import pytest

from icu_gaze.core.geometry import Vec3
from icu_gaze.perception.detection import search
from icu_gaze.perception.detection.schedule import TYPICAL_COSTS, BudgetParams, Job, Scheduler
from icu_gaze.perception.detection.subject import Subject, jobs_for
from icu_gaze.perception.tracking.motion import Fix
from icu_gaze.perception.tracking.track import Track
from icu_gaze.perception.video.camera import Camera

PARAMS = BudgetParams()


def crowd(size, hands_up):
    track = Track(Fix(Vec3(), np.eye(3)), 0)
    track.id = "someone"
    return [Subject(track, -9, 0, hand_up=index < hands_up) for index in range(size)]


def run(subjects, fps, slowness=1):
    """When each job ran, and the time that each image took, in the last 5 of 10 seconds."""
    now = [0.0]
    scheduler, ran, took = Scheduler(lambda: now[0]), defaultdict(list), []
    for stamp in np.arange(0, 10, 1 / fps):
        searches = [Job("face search", tile, 1.5, weight=1.5) for tile in range(12)]
        start = now[0]
        jobs = [*jobs_for(subjects, subjects[-1], stamp, PARAMS), *searches]
        for job in scheduler.choose(jobs, stamp, PARAMS):
            with scheduler.timing(job):
                now[0] += slowness * TYPICAL_COSTS[job.kind]
            ran[job[:2]] += [stamp] * (stamp >= 5).item()
        took += [now[0] - start] * (stamp >= 5).item()
    return ran, took


def longest_gap(stamps):
    return max(after - before for before, after in pairwise(stamps))


@pytest.mark.parametrize("fps", [10, 15, 25, 30, 60])
def test_six_people_get_their_rates(fps):
    people = crowd(6, hands_up=2)
    ran, _ = run(people, fps)
    assert all(longest_gap(ran["skeleton", person]) <= 0.5 + 1e-9 for person in people)
    assert all(len(ran["skeleton", person]) >= 49 for person in people[:2])
    assert all(longest_gap(ran["face search", tile]) < 2 for tile in range(12))
    assert len(ran["face", people[-1]]) >= len(ran["face", people[3]])


@pytest.mark.parametrize(("size", "turns"), [(4, 3), (6, 2)])
def test_a_few_people_at_once_get_the_rate_for_arms_and_the_rest_stay_fresh(size, turns):
    people = crowd(size, hands_up=size)
    ran, _ = run(people, 30)
    rates = sorted(len(ran["skeleton", person]) / 5 for person in people)
    assert rates[-turns - 1] < 3 < 9.7 < rates[-turns]
    assert all(longest_gap(ran["skeleton", person]) <= 0.5 + 1e-9 for person in people)


def test_a_slow_computer_keeps_to_the_budget_and_starves_nobody():
    ran, took = run(crowd(6, hands_up=2), 15, slowness=4)
    assert max(took) <= PARAMS.frame_time
    assert all(ran.values())


@pytest.mark.parametrize(("waited", "faces"), [(0, 11), (0.008, 7), (5, 4)])
def test_a_late_image_gets_less_time_but_never_none(waited, faces):
    scheduler, jobs = Scheduler(), [Job("face", person, 1 / 60) for person in range(20)]
    scheduler.choose(jobs, 0, PARAMS)
    assert len(scheduler.choose(jobs, 1 / 30, PARAMS, waited)) == faces


@pytest.mark.parametrize("size", [(480, 270), (640, 480), (720, 1280), (3840, 2160)])
@pytest.mark.parametrize("hfov", [0.9, 1.2, 2.0])
def test_every_far_face_lies_whole_in_some_tile(size, hfov):
    tiles = search.tiles(Camera.from_fov(*size, hfov), 10)
    radius = max(size) / search.REACH / 2
    for u, v in np.random.default_rng(0).uniform(radius, np.subtract(size, radius + 1), (200, 2)):
        assert any(max(abs(u - t.u), abs(v - t.v)) + radius <= t.side / 2 + 1 for t in tiles)
