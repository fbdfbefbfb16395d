"""Idle gaze against Gaito's and Gifford's figures, choice by choice."""

from collections import Counter
from random import Random
from statistics import mean

from benchmarks.attention.runs import run, table
from icu_gaze.attention.idle.gaito import choose, gaito
from icu_gaze.attention.idle_params import GaitoParams
from icu_gaze.attention.scene import Scene
from icu_gaze.core.events import Events
from icu_gaze.core.geometry import Pose, Vec3
from icu_gaze.core.people import Person
from icu_gaze.core.task import ObjectOfInterest

DRAWS = 20_000
PAPER = {  # a distance in the zone; then the percentage and seconds for an object, and a person
    "intimate": (0.3, "100%, 6.0 s", "0%"),
    "personal": (0.9, "100%, 5.13 s", "12%, 2.43 s"),
    "social": (2.5, "64%, 4.8 s", "47%, 2.8 to 6.8 s"),
    "public": (5.0, "100%, 1.33 s", "23%, 2.3 s"),
    "beyond": (9.0, "68%, 5.9 s", "25%, 3.0 s"),
}


def scene_of(*things):
    people = tuple(thing for thing in things if isinstance(thing, Person))
    objects = tuple(thing for thing in things if thing not in people)
    scene = Scene()
    scene.update(Events(0.0, "odom", Pose(), Pose(), people=people, objects=objects), 10)
    return scene


def worked_example():
    scene = scene_of(
        Person("a", Vec3(2, 0.5, 0)), Person("b", Vec3(2, -0.5, 0)), ObjectOfInterest("c", Vec3(2))
    )
    random, params = Random(0), GaitoParams()
    chosen = Counter(choose(scene, params, random).id for _ in range(DRAWS))
    looks = [look for _ in range(DRAWS) for look in gaito(scene, params, random)]
    times = [look.duration for look in looks if look.event.target == "a"]
    choices = ", ".join(f"{chosen[id_] / DRAWS:.1%}" for id_ in "abc")
    rows = [
        ("Choice among two people and an object", "29.7%, 29.7%, 40.5%", choices),
        ("A chosen person is looked at", "47%", f"{len(times) / chosen['a']:.1%}"),
        ("For", "2.8 to 6.8 s", f"{min(times):.1f} to {max(times):.1f} s"),
    ]
    table("Gaito's worked example", ("", "Paper", "Ours"), rows)


def cells():
    def measured(thing):
        scene, random, params = scene_of(thing), Random(0), GaitoParams()
        times = [look.duration for _ in range(DRAWS) for look in gaito(scene, params, random)]
        return f"{len(times) / DRAWS:.1%}, {mean(times):.2f} s" if times else "0%"

    rows = [
        (
            zone,
            thing,
            measured(ObjectOfInterest("o", Vec3(x))),
            person,
            measured(Person("p", Vec3(x))),
        )
        for zone, (x, thing, person) in PAPER.items()
    ]
    header = ("Zone", "Object: paper", "ours", "Person: paper", "ours")
    table("Gaito's table: looks per choice, and mean duration", header, rows)


def weighted_objects():
    weights = {"a": 1, "b": 2, "c": 5}
    objects = [
        {"id": id_, "position": [2, weight - 3, 1.2], "weight": weight, "dwell": 1}
        for id_, weight in weights.items()
    ]
    rows = []
    for rate in (10, 30):
        scenario = {"duration": 4000, "objects": objects, "camera": {"rate": rate}}
        decisions = run(scenario, attention={"idle.policy": "weighted"})
        chosen = Counter(d.focus.target for d in decisions if d.focus.claims)
        rows.append((f"{rate} Hz", *(f"{chosen[id_] / chosen.total():.1%}" for id_ in weights)))
    header = ("Input", "Weight 1 (12.5%)", "Weight 2 (25%)", "Weight 5 (62.5%)")
    table("Gifford's weighted objects: share of the choices", header, rows)


def main():
    worked_example()
    cells()
    weighted_objects()
