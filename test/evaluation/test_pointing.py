"""Following a point to where no object is listed."""

import itertools

import pytest

from icu_gaze import (
    Keypoint,
    ObjectOfInterest,
    Objects,
    People,
    Person,
    Pipeline,
    Pose,
    Ray,
    Vec3,
    load_head,
)
from icu_gaze.core.people import POINTED_AT

HEAD = load_head()
EYES, HAND = Vec3(1.5, 0, 1.6), Vec3(1.4, -0.3, 1.2)


def followed(direction, looking=True, skeleton=(), objects=()):
    """The cause and the place of each look, once they point."""
    pipeline, looks = Pipeline(HEAD), []
    pipeline.tell(Objects(0.0, "odom", objects))
    for t in (step / 20 for step in range(140)):
        ray = Ray(HAND, direction.unit()) if t > 3 else None
        person = Person("eva", EYES, looking=looking, pointing=ray, skeleton=skeleton)
        looks += [pipeline.decide(People(t, "odom", (person,)), HEAD.rest, Pose())[1]] * (t > 3)
    return [
        (cause, next(run).position) for cause, run in itertools.groupby(looks, lambda f: f.cause)
    ]


@pytest.mark.parametrize(
    ("direction", "more", "spot"),
    [
        (Vec3(0, -1, -1), {}, (1.4, -1.5, 0)),
        (Vec3(0, -1, 0), {}, (1.4, -3.3, 1.2)),
        (Vec3(0, -1, 0), {"skeleton": (Keypoint(POINTED_AT, Vec3(1.4, -1, 1.2)),)}, (1.4, -1, 1.2)),
        (
            Vec3(0, -1, -1),
            {"objects": (ObjectOfInterest("cup", Vec3(1.5, -1, 0.6)),)},
            (1.5, -1, 0.6),
        ),
    ],
    ids=["the floor", "a fair distance", "a surface", "a listed object"],
)
def test_it_looks_along_the_arm_once_and_then_back(direction, more, spot):
    looks = followed(direction, **more)
    (index,) = (i for i, (cause, _) in enumerate(looks) if cause == "pointing")
    assert looks[index][1] == pytest.approx(spot)
    assert looks[index + 1] == ("look_back", EYES)


def test_a_strangers_point_and_one_at_the_robot_itself_are_not_followed():
    assert "pointing" not in dict(followed(Vec3(0, -1, -1), looking=False))
    assert "pointing" not in dict(followed(HEAD.face_in_root.position - HAND))
