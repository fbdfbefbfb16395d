"""Real recordings. With `-s`, each test prints its figure for docs/how-it-works/figures.md."""

from dataclasses import replace
from itertools import groupby, islice

import numpy as np
import pytest

from icu_gaze.config.params import updated
from icu_gaze.core.geometry import OPTICAL
from icu_gaze.perception.detection.params import PerceptionParams
from icu_gaze.perception.video.camera import Camera
from icu_gaze.perception.video.sources import Recording

TALKERS = ["bbaf2n", "brbk7n", "id2_vcd_swwp2s", "lbax4n", "lbbc2a", "lrwp9a"]
SIGNS = ["again", "book", "no", "please", "thanks", "want"]


def ids(history):
    return {person.id for _, people in history for person in people}


def times(history, state):
    return [frame.stamp for frame, people in history if any(getattr(p, state) for p in people)]


def mirrored(frames):
    return (replace(frame, image=np.ascontiguousarray(frame.image[:, ::-1])) for frame in frames)


@pytest.fixture(params=[iter, mirrored], ids=["as filmed", "mirrored"])
def variant(request):
    return request.param


def test_three_people_shoulder_to_shoulder_keep_their_ids_and_skeletons(watch, clip, variant):
    every_frame = updated(PerceptionParams(), {"budget.skeleton_period": 0.01})
    frames = variant(clip("video/face-demographics-walking-and-pause.gif"))
    history = watch(frames, every_frame)[1:]
    assert len(ids(history)) == 3
    orders, on_owner = set(), 0
    for frame, people in history:
        orders.add(tuple(person.id for person in sorted(people, key=lambda p: p.position.y)))
        heads = frame.pixels(*(person.position for person in people))[:, 0]
        for index, person in enumerate(people):
            if person.skeleton_stamp == frame.stamp:
                neck = frame.pixels(*(point.position for point in person.skeleton[1:3])).mean(0)
                on_owner += np.abs(heads - neck[0]).argmin() == index
    print(f"{on_owner} of {3 * len(history)} skeletons are on their owner")
    assert len(orders) == 1
    assert on_owner >= 0.95 * 3 * len(history)
    assert not times(history, "hand_raised")


def test_all_four_people_in_the_classroom_are_found(watch, clip, variant):
    history = watch(variant(clip("video/classroom.gif")))
    complete = sum(len(people) == 4 for _, people in history)
    print(f"all four in {complete} of {len(history)} frames")
    assert len(ids(history)) == 4
    assert complete >= 0.9 * len(history)


def test_nobody_is_found_in_the_empty_room(watch, clip, variant):
    """In its first half second, someone walks out of the door, beyond `search.range`."""
    assert not ids(watch(variant(clip("video/people-detection.gif"))))


def test_people_who_show_only_their_backs_keep_one_id_each(watch, clip):
    """The first two visitors, who stand at the table in these frames (model-labelled)."""
    history = watch(islice(clip("video/one-by-one-person-detection.mp4"), 480))
    first, second = history[80:175], history[250:425]
    assert all(len(people) == 1 for _, people in first + second)
    assert len(ids(first)) == len(ids(second)) == 1
    assert len(ids(history)) == 2
    assert not times(first + second, "looking")
    assert [seen for seen, _ in groupby(bool(p) for _, p in history)] == [0, 1, 0, 1, 0]


@pytest.fixture(scope="module")
def rgbd(data):
    camera = Camera.load(data / "rgbd/cam_params_realsense.json")
    return list(Recording(data / "rgbd/color").frames(camera, OPTICAL, 10, data / "rgbd/depth"))


def depths(history, rgbd):
    """For each id, our z and the sensor's, in each frame. A hand before the face is no truth."""
    pairs = {}
    for (frame, people), with_depth in zip(history, rgbd, strict=True):
        for person in people:
            u, v = frame.pixels(person.position)[0].astype(int)
            patch = with_depth.depth.values[v - 5 : v + 6, u - 5 : u + 6]
            if patch.any():
                pair = frame.pose.local(person.position).z, np.median(patch[patch > 0]) / 1000
                pairs.setdefault(person.id, []).append(pair)
    assert len(pairs) == 2
    for ours, sensed in (np.transpose(rows) for rows in pairs.values()):
        clear = sensed > np.median(sensed) - 0.1
        assert clear.sum() >= 0.8 * len(rgbd)
        yield ours[clear], sensed[clear]


def test_with_depth_both_figures_are_within_10_cm(watch, rgbd):
    for ours, sensed in depths(watch(rgbd), rgbd):
        errors = abs(ours - sensed)
        print(f"median {np.median(errors):.3f} m, worst {errors.max():.3f} m, of {len(errors)}")
        assert errors.max() < 0.1


def test_a_hand_that_passes_before_a_face_does_not_bring_it_nearer(watch, rgbd):
    history = watch(replace(frame, stamp=index / 30) for index, frame in enumerate(rgbd))
    for name in ids(history):
        assert np.ptp([p.position.x for _, people in history for p in people if p.id == name]) < 0.1


def test_without_depth_both_figures_are_within_15_percent(watch, rgbd):
    for ours, sensed in depths(watch(replace(frame, depth=None) for frame in rgbd), rgbd):
        errors = abs(ours / sensed - 1)
        print(f"median {np.median(errors):.1%}, worst {errors.max():.1%}, of {len(errors)}")
        assert errors.max() < 0.15


def test_a_hole_in_the_depth_moves_nobody(watch, rgbd):
    def holed(frame):
        metres = np.float32(frame.depth.values / 1000)
        metres[:] = metres if frame.stamp < 2 else np.nan
        return replace(frame, depth=replace(frame.depth, values=metres, unit=1.0))

    for ours, sensed in depths(watch(map(holed, rgbd)), rgbd):
        assert abs(ours - sensed).max() < 0.1


def test_the_seated_figure_points(watch, rgbd):
    pointers = [p for _, people in watch(rgbd) for p in people if p.pointing]
    seated = [person for person in pointers if person.position.z < 0.3]
    assert len(seated) >= 10
    assert all(person.pointing.direction.x < 0 for person in seated)  # on the camera's side


@pytest.mark.parametrize("every", [1, 3], ids=["25 fps", "8 fps"])
@pytest.mark.parametrize("name", TALKERS)
def test_a_talker_speaks_during_the_sentence_and_not_before(watch, clip, name, every):
    history = watch(islice(clip(f"talking/{name}.mpg"), 0, None, every))
    spoken = times(history, "speaking")
    print(f"speaking from {spoken[0]:.2f} to {spoken[-1]:.2f} s")
    middle = [frame.stamp for frame, _ in history if 1.0 <= frame.stamp <= 2.0]
    assert spoken[0] >= 0.49  # where the corpus's word timing has the sentence begin
    assert len(set(middle) & set(spoken)) >= 0.8 * len(middle)
    assert spoken[-1] < history[-1][0].stamp


def test_a_first_glimpse_of_parted_lips_is_no_syllable(watch, clip):
    before_the_sentence = islice(clip("talking/id2_vcd_swwp2s.mpg"), 12)
    assert not times(watch(mirrored(before_the_sentence)), "speaking")


def test_moving_lips_in_a_silent_room_are_not_speech(watch, clip):
    history = watch(replace(frame, voice=False) for frame in clip("talking/bbaf2n.mpg"))
    assert ids(history)
    assert not times(history, "speaking")


def test_the_smiling_man_looks_and_never_speaks(watch, clip, variant):
    history = watch(variant(clip("video/head-pose-face-detection-male.gif")))
    assert len(times(history, "looking")) == len(history)
    assert not times(history, "speaking")


@pytest.mark.parametrize("name", SIGNS)
def test_signing_is_no_wave(watch, clip, name):
    history = watch(clip(f"video/{name}.mkv"))
    assert len(ids(history)) == 1
    assert len(times(history, "hands")) > len(history) / 2
    assert not times(history, "waving")
    assert not times(history, "grabbing")
    if name == "thanks":  # the hand passes the mouth
        assert not times(history, "speaking")


def test_a_raised_hand_is_seen_while_it_is_up(watch, clip, variant):
    raised = times(watch(variant(clip("video/no.mkv"))), "hand_raised")
    print(f"raised from {raised[0]:.2f} to {raised[-1]:.2f} s")
    assert 0.7 <= raised[0] < 1.4 < raised[-1] < 1.9


def test_a_turning_head_looks_only_while_it_is_near_frontal(watch, clip, variant):
    """Frames 9 and 19 are frontal, and 0-6 and 12-16 well aside (model-labelled)."""
    history = watch(variant(clip("video/head-pose-face-detection-female.gif")))
    looking = {index for index, (_, people) in enumerate(history) if people[0].looking}
    print(f"looking in frames {sorted(looking)}")
    assert {9, 19} <= looking
    assert not looking & {*range(7), *range(12, 17)}
