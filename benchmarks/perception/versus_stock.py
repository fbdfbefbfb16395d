"""Our perception beside stock MediaPipe, on the same images, taking turns each second."""

import math
import time
from itertools import islice

import mediapipe as mp
import numpy as np

from icu_gaze.config.params import updated
from icu_gaze.core.geometry import OPTICAL
from icu_gaze.core.system.quiet import quietly
from icu_gaze.perception.detection.bodies import LANDMARKS
from icu_gaze.perception.detection.params import PerceptionParams
from icu_gaze.perception.perceiver import Perceiver
from icu_gaze.perception.video.camera import Camera
from icu_gaze.perception.video.frame import Frame

from . import mosaic

CAMERA = Camera.from_fov(mosaic.WIDTH, mosaic.HEIGHT, math.radians(70))
SHOULDERS, WRISTS = [1, 2], [5, 6]


class Stock:
    """A detector, then Pose and FaceMesh for each person.

    It is told each person's cell, so that it never loses or swaps anyone and can be the reference.
    """

    def __init__(self, cells):
        self._detector = mp.solutions.face_detection.FaceDetection(model_selection=1)
        self._people = [
            (
                cell,
                mp.solutions.pose.Pose(smooth_landmarks=False),
                mp.solutions.face_mesh.FaceMesh(),
            )
            for cell in cells
        ]

    def step(self, image):
        self._detector.process(image)
        results = []
        for (left, top, width, height), pose, mesh in self._people:
            crop = np.ascontiguousarray(image[top : top + height, left : left + width])
            mesh.process(crop)
            results.append(pose.process(crop).pose_landmarks)
        return results


def print_table(data, seconds):
    print(
        "| People | Stock | Ours | Ratio | Slowest 5% | Oldest skeleton | Arms, two signing "
        "| Arms, all signing | Landmark difference |"
    )
    print("|---" * 9 + "|")
    for people in mosaic.GRIDS:
        with quietly():
            row = measure(data, people, seconds)
        print(f"| {people} | {' | '.join(row)} |", flush=True)


def measure(data, people, seconds):
    cells = mosaic.cells(people)
    perceiver, stock = Perceiver(PerceptionParams()), Stock(cells)
    images = enumerate(mosaic.images(data, people, seconds + 1))
    our_times, stock_times, ours, theirs = [], [], [], []
    while second := list(islice(images, mosaic.FPS)):
        frames = [Frame(index / mosaic.FPS, image, CAMERA, OPTICAL) for index, image in second]
        found = [_timed(perceiver.step, frame, our_times) for frame in frames]
        ours += [_by_cell(*pair, cells) for pair in zip(frames, found, strict=True)]
        results = [_timed(stock.step, frame.image, stock_times) for frame in frames]
        theirs += [list(map(_pixels, result, cells)) for result in results]
    settled = slice(mosaic.FPS, None)  # the first second is each side's warm-up
    our_cpu, stock_cpu = np.mean(our_times[settled]), np.mean(stock_times[settled])
    ages = np.array([[age for age, _ in row] for row in ours])[settled]
    our_points = np.array([[points for _, points in row] for row in ours])[settled]
    stock_points = np.array(theirs)[settled]
    ages_of_two = _ages_with_two_signing(data, people, seconds)[settled]
    differences = np.linalg.norm(our_points - stock_points, axis=-1)[ages == 0]
    return (
        f"{stock_cpu * 1000:.1f} ms",
        f"{our_cpu * 1000:.1f} ms",
        f"1/{stock_cpu / our_cpu:.1f}",
        f"{np.percentile(our_times[settled], 95) * 1000:.0f} ms",
        f"{ages.max():.2f} s",
        f"{_arm_rate(ages_of_two, stock_points[:, :2]):.1f} Hz",
        f"{_arm_rate(ages, stock_points):.1f} Hz",
        f"{np.nanmedian(differences):.1f} px, 95%: {np.nanpercentile(differences, 95):.1f} px",
    )


def _ages_with_two_signing(data, people, seconds):
    frozen_count = updated(PerceptionParams(), {"search.still_time": 0})
    perceiver, ages = Perceiver(frozen_count), []
    for index, image in enumerate(mosaic.images(data, people, seconds + 1, signing=2)):
        frame = Frame(index / mosaic.FPS, image, CAMERA, OPTICAL)
        ages.append(
            [age for age, _ in _by_cell(frame, perceiver.step(frame), mosaic.cells(people))]
        )
    return np.array(ages)[:, :2]


def _timed(step, argument, times):
    start = time.process_time()
    result = step(argument)
    times.append(time.process_time() - start)
    return result


def _by_cell(frame, people, cells):
    """For each cell, the age of our skeleton and its pixels."""
    row = [(math.inf, _nowhere())] * len(cells)
    for person in filter(lambda person: person.skeleton, people.people):
        ((u, v),) = frame.pixels(person.position)
        points = frame.pixels(*(point.position for point in person.skeleton))
        points[[point.confidence < 0.5 for point in person.skeleton]] = np.nan
        for index, (left, top, width, height) in enumerate(cells):
            if 0 <= u - left < width and 0 <= v - top < height:
                row[index] = frame.stamp - person.skeleton_stamp, points
    return row


def _pixels(landmarks, cell):
    left, top, width, height = cell
    points = _nowhere()
    for row, index in enumerate(LANDMARKS if landmarks else ()):
        point = landmarks.landmark[index]
        if point.visibility >= 0.5 and 0 < point.x < 1 and 0 < point.y < 1:
            points[row] = left + point.x * width, top + point.y * height
    return points


def _nowhere():
    return np.full((len(LANDMARKS), 2), np.nan)


def _arm_rate(ages, points):
    """The mean skeleton rate of the two best served among those whose arms move.

    Arms move if a wrist, by stock, shifts a third of the shoulders' width in each of two half
    seconds. A frame's rate is one over the time between the skeletons before and after it.
    """
    half, rates = mosaic.FPS // 2, []
    shoulders = np.nanmedian(np.linalg.norm(np.diff(points[:, :, SHOULDERS], axis=2), axis=-1))
    updates = [np.flatnonzero(column == 0) for column in ages.T]

    def moves(start):
        wrists = points[start : start + half, :, WRISTS]
        shifts = np.nan_to_num(np.linalg.norm(wrists - wrists[0], axis=-1))
        return shifts.max(axis=(0, 2)) > shoulders / 3

    def rate(frames, frame):
        return mosaic.FPS / (frames[frames > frame][0] - frames[frames <= frame][-1])

    for frame in range(half, len(ages) - half):
        movers = np.flatnonzero(moves(frame - half) & moves(frame))
        rates += sorted(rate(updates[mover], frame) for mover in movers)[-2:]
    return np.mean(rates)
