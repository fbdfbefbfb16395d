"""A day in a lobby, through the tracker, the evaluator and attention."""

import time
from random import Random

import psutil

from benchmarks.attention.runs import HEAD, table
from icu_gaze.core.geometry import OPTICAL, Pose, Quat, Vec3
from icu_gaze.messages import state
from icu_gaze.perception.tracking.detection import Detection, Sighting
from icu_gaze.perception.tracking.tracker import Tracker
from icu_gaze.session.pipeline import Pipeline

RATE = 10  # sightings a second
PEOPLE_AN_HOUR = 625
CAMERA = HEAD.face_in_root @ OPTICAL


class Visitor:
    """Crosses the room. Half of them stop on the way to look, and speak a little."""

    def __init__(self, arrival, random):
        self._arrival, self._side = arrival, random.choice((-1, 1))
        self._distance, self._height = random.uniform(1, 4), random.uniform(1.2, 1.9)
        self._stay = random.choice((0, random.uniform(5, 50)))
        self._stop = random.uniform(2.5, 5.5)
        self.leaves = arrival + 8 + self._stay

    def detection(self, t):
        age = t - self._arrival
        stays = 0 < age - self._stop < self._stay
        walked = min(age, self._stop) + max(0, age - self._stop - self._stay)
        at = Vec3(self._distance, self._side * (walked - 4), self._height)
        yaw = (CAMERA.position - at).angles()[0] if stays else self._side * 1.57
        pose = CAMERA.inverse() @ Pose(at, Quat.from_rpy(0, 0, yaw))
        return Detection(pose.position, pose.orientation, speaking=stays and age % 10 < 3)


def main(args):
    random, tracker, pipeline = Random(0), Tracker(), Pipeline(HEAD)
    present, arrived, rows, steps = [], 0, [], round(args.hours * 3600 * RATE / 8)
    for part in range(8):
        spent = crowd = 0
        for step in range(part * steps, (part + 1) * steps):
            t = step / RATE
            if arrived <= t * PEOPLE_AN_HOUR / 3600:
                present.append(Visitor(t, random))
                arrived += 1
            present = [each for each in present if t < each.leaves]
            sighting = Sighting(t, "odom", CAMERA, tuple(each.detection(t) for each in present))
            start = time.process_time()
            pipeline.decide(tracker.step(sighting), HEAD.rest, Pose())
            spent, crowd = spent + time.process_time() - start, crowd + len(present)
        saved = sum(len(state.save(stage)) for stage in (pipeline.evaluator, pipeline.attention))
        rows.append(
            (
                f"{(part + 1) * args.hours / 8:g}",
                f"{arrived:,}",
                f"{crowd / steps:.1f}",
                f"{1000 * spent / steps:.2f} ms",
                f"{psutil.Process().memory_info().rss / 1e6:.1f} MB",
                f"{saved / 1000:.0f} kB",
            )
        )
    header = "Hour", "People so far", "Present, mean", "A step", "Memory", "The stages' state"
    table("A simulated day", header, rows)
