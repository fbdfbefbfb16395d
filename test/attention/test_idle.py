from collections import Counter
from itertools import combinations, pairwise
from random import Random
from statistics import mean, pstdev

import pytest
from support.scenes import ALWAYS, choices, person, thing, watch

from benchmarks.attention.idle import scene_of
from benchmarks.attention.runs import shares, stretches
from icu_gaze.attention.idle.gaito import candidates, choose, gaito
from icu_gaze.attention.idle_params import GaitoParams
from icu_gaze.config import param_files
from icu_gaze.config.params import updated, values
from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Vec3
from icu_gaze.core.people import Person
from icu_gaze.core.task import ObjectOfInterest

DRAWS = 5000
PERSONAS = ("receptionist", "shy", "curious")
TRIO = Person("a", Vec3(2, 0.5)), Person("b", Vec3(2, -0.5)), ObjectOfInterest("c", Vec3(2))


def chosen(params):
    scene, random = scene_of(*TRIO), Random(0)
    counts = Counter(choose(scene, params, random).id for _ in range(DRAWS))
    return [counts[id_] / DRAWS for id_ in "abc"]


def test_gaitos_worked_example():
    assert chosen(GaitoParams()) == pytest.approx([47 / 158, 47 / 158, 64 / 158], abs=0.02)


def test_a_preference_multiplies_the_chance_of_its_kind():
    params = updated(GaitoParams(), {"object.preference": 0.5})
    assert chosen(params) == pytest.approx([47 / 126, 47 / 126, 32 / 126], abs=0.02)


@pytest.mark.parametrize(
    ("kind", "distance", "probability", "shortest", "longest"),
    [
        (ObjectOfInterest, 0.4, 1.0, 4.0, 8.0),
        (ObjectOfInterest, 1.1, 1.0, 3.13, 7.13),
        (ObjectOfInterest, 3.6, 0.64, 2.8, 6.8),
        (ObjectOfInterest, 7.5, 1.0, 0.5, 2.16),
        (ObjectOfInterest, 7.7, 0.68, 3.9, 7.9),
        (Person, 0.5, 0.12, 0.5, 4.36),
        (Person, 1.3, 0.47, 2.8, 6.8),
        (Person, 3.8, 0.23, 0.5, 4.1),
        (Person, 9.0, 0.25, 1.0, 5.0),
    ],
)
def test_each_cell_of_gaitos_table(kind, distance, probability, shortest, longest):
    scene, random, params = scene_of(kind("x", Vec3(distance))), Random(0), GaitoParams()
    times = [look.duration for _ in range(DRAWS) for look in gaito(scene, params, random)]
    assert len(times) / DRAWS == pytest.approx(probability, abs=0.02)
    assert (min(times), max(times)) == pytest.approx((shortest, longest), abs=0.05)


def test_someone_in_the_intimate_zone_is_never_chosen():
    assert choose(scene_of(Person("x", Vec3(0.4))), GaitoParams(), Random(0)) is None


def test_candidates_are_the_first_area_that_is_not_empty_and_whoever_is_coming():
    central, peripheral = Person("central", Vec3(2)), Person("peripheral", Vec3(1, 2))
    rear, blind = Person("rear", Vec3(-1, 2)), Person("blind", Vec3(-2, 1))
    coming = Person("coming", Vec3(1, -2), Vec3(-0.4, 0.8))

    def ids(*people):
        return [each.id for each in candidates(scene_of(*people), GaitoParams())]

    assert ids(central, peripheral, rear, coming) == ["central", "coming"]
    assert ids(peripheral, rear, blind) == ["peripheral"]
    assert ids(rear, blind) == ["rear"]
    assert ids(Person("far and blind", Vec3(-2.5, 5))) == []


def test_nothing_is_looked_at_twice_in_20_seconds():
    looks = [s for s in stretches(watch(200, objects=[thing("cup", 1)])) if s.target == "cup"]
    assert len(looks) > 3
    assert min(later.start - earlier.end for earlier, later in pairwise(looks)) >= 20


@pytest.mark.slow
def test_an_introvert_looks_away_sooner_only_when_gaze_is_mutual():
    def mean_look(looking):
        decisions = watch(
            300,
            person("a", looking=looking),
            attention={"idle.gaito.extroversion": 0.1},
            evaluation={"social.enabled": False},
        )
        return mean(s.end - s.start for s in stretches(decisions)[:-1] if s.target)

    assert mean_look(ALWAYS) < 1.5
    assert mean_look([]) > 2.8


def test_short_glances_spread_widely_and_long_ones_keep_to_few_directions():
    short, long = (
        choices(watch(200, attention={"idle.wander.glances": g})) for g in ("short", "long")
    )
    assert len({focus.position for focus in short}) == len(short) > 2 * len(long)
    assert len({focus.position for focus in long}) == 3


@pytest.mark.slow
def test_weighted_objects_are_drawn_in_proportion_and_keep_their_dwell():
    objects = [thing("a", weight=1, dwell=0.5), thing("b", weight=3, dwell=1), thing("c", weight=0)]
    looks = choices(watch(1500, objects=objects, attention={"idle.policy": "weighted"}))
    assert mean(focus.target == "b" for focus in looks) == pytest.approx(0.75, abs=0.03)
    dwells = {(one.target, round(two.stamp - one.stamp, 3)) for one, two in pairwise(looks)}
    assert dwells == {("a", 0.5), ("b", 1.0)}


@pytest.mark.slow
def test_a_speakers_weight_rises_and_the_eyes_run_their_own_cycle():
    decisions = watch(
        600,
        person("speaker", y=1, speaking=ALWAYS),
        person("other", y=-1),
        attention={
            "idle.policy": "weighted",
            "conversation.enabled": False,
            "fairness.enabled": False,
        },
        evaluation={"social.enabled": False},
    )
    assert mean(f.target == "speaker" for f in choices(decisions)) == pytest.approx(0.75, abs=0.08)
    assert 0.1 < mean(d.focus.averted for d in decisions) < 0.4
    assert len({d.focus.saccade_speed for d in decisions}) > 100


def test_an_idle_policy_of_ones_own_is_loaded_by_name(tmp_path, monkeypatch):
    (tmp_path / "stargazer.py").write_text(
        "from icu_gaze.attention.look import Rank, look_along\n"
        "from icu_gaze.core.geometry import Z_AXIS\n"
        "class Stars:\n"
        "    def plan(self, scene, random):\n"
        "        return (look_along(Z_AXIS, 'stars', Rank.IDLE, 'why not', scene.t, 2.0),)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    decisions = watch(5, attention={"idle.policy": "stargazer:Stars"})
    assert [focus.cause for focus in choices(decisions)] == ["stars"] * 3
    with pytest.raises(InputError, match="nearest valid name is 'gaito'"):
        watch(1, attention={"idle.policy": "gatio"})


@pytest.mark.slow
def test_the_personas_look_clearly_different():
    def character(persona):
        visit = watch(200, person("a", looking=ALWAYS), preset=persona)
        alone = choices(watch(200, preset=persona))
        return shares(visit)["a"], len(alone), pstdev(f.position.y for f in alone)

    receptionist, shy, curious = map(character, PERSONAS)
    assert receptionist[0] - 0.1 > curious[0] > shy[0] + 0.1
    assert curious[1] > 2 * max(receptionist[1], shy[1])
    assert curious[2] > 2 * receptionist[2]


def test_one_persona_loaded_over_another_leaves_nothing_of_it():
    files = [param_files.read(param_files.locate(persona)) for persona in PERSONAS]
    for one, other in combinations(files, 2):
        assert {n: keys.keys() for n, keys in one.items()} == {
            n: k.keys() for n, k in other.items()
        }
    shy = values(param_files.load("shy", "selective_attention"))
    assert shy["conversation.gaze_level"] == "low"
