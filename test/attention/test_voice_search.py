"""A head with a narrow camera on it, which hears a voice and does not see whose it is."""

import math
from dataclasses import replace

import pytest
from support.scenes import ALWAYS, person, watch

from icu_gaze import Conversation, Focus, LookAt, Pipeline, Pose, Sound, Speech, load_head
from icu_gaze.core.geometry import Vec3
from icu_gaze.core.people import People, Person
from icu_gaze.expression.gaze.neck import NeckParams, aversion_of

HEAD = load_head("bit_pan_tilt")
FOV = math.radians(50)


def listen(bearings, speaker, seconds, known=(), told=(), at=None):
    """Gives the time and the focus. `speaker(t)` is an id, or None in silence."""
    pipeline, joints, seen, rows = Pipeline(HEAD), dict(HEAD.rest), set(known), []
    for t in (step / 20 for step in range(1, 20 * seconds)):
        shown = {id_ for id_, at in bearings.items() if abs(at - joints["neck_pan"]) < FOV / 2}
        seen |= shown
        people = tuple(
            Person(
                id_,
                HEAD.face_in_root.position + Vec3.from_angles(bearings[id_], 0) * 1.5,
                visible=id_ in shown,
                last_seen=t,
                looking=id_ in shown,
                speaking=id_ in shown and id_ == speaker(t),
            )
            for id_ in sorted(seen)
        )
        for message in told if at in (None, t) else ():
            pipeline.tell(message)
        unseen = speaker(t) not in (None, *shown)
        rows.append((t, pipeline.decide(People(t, "odom", people, FOV, unseen), joints, Pose())[1]))
        if trajectory := pipeline.move(t, joints, Pose()):
            joints |= zip(trajectory.joints, trajectory.points[1].positions, strict=True)
    return rows


def tried(rows):
    targets = [focus.target for _, focus in rows if focus.cause == "voice"]
    return list(dict.fromkeys(targets))


def test_those_who_are_remembered_are_tried_before_the_room_and_the_last_talker_first():
    bearings = {"ahead": 0.0, "left": 0.7, "right": -0.6, "stranger": -1.4}
    script = [(3, "left"), (8, "ahead"), (9, None), (99, "stranger")]

    def speaker(t):
        return next(id_ for until, id_ in script if t < until)

    glance = LookAt("glance", target="right", duration=1)
    rows = listen(bearings, speaker, 22, known=("left", "right"), told=[glance], at=8.25)
    order = tried([row for row in rows if row[0] > 9])
    assert order[0] == "ahead"  # who talked last, and from whom it had glanced away
    assert order.index("left") < order.index("")
    assert rows[-1][1].target == "stranger"


def test_a_radio_is_sought_once_and_then_ever_less_often():
    rows = listen({"ahead": 0.0}, lambda t: "radio", 90)
    searching = [t for t, focus in rows if focus.cause == "voice"]
    assert searching[0] < 2
    assert not [t for t in searching if 12 < t < 25 or 45 < t < 70]
    assert len(searching) < 0.3 * len(rows)


@pytest.mark.parametrize("told", [Speech(True), Conversation("listening", "ahead")])
def test_the_room_is_not_searched_while_the_robot_speaks_or_has_a_named_partner(told):
    assert not tried(listen({"ahead": 0.0}, lambda t: "radio", 8, told=[told]))


def test_a_short_remark_is_not_worth_a_search():
    assert not tried(listen({"ahead": 0.0}, lambda t: "radio" if 3 < t < 3.8 else None, 8))


@pytest.mark.parametrize("conduct", ["speaking", "looking"])
def test_it_never_scans_away_from_someone_who_speaks_or_is_engaged(conduct):
    decisions = watch(45, person("a", **{conduct: ALWAYS}), camera={"mount": "head", "rate": 10})
    assert {d.focus.target for d in decisions if d.t > 1.5} == {"a"}


def test_a_head_without_eyes_looks_away_by_less_than_a_narrow_camera_allows():
    focus = Focus(0.0, "", Vec3(1.0), aversion_yaw=0.1)
    assert aversion_of(focus, NeckParams()) == (0.05, 0.0)
    yaw, pitch = aversion_of(replace(focus, aversion_yaw=-0.4, aversion_pitch=0.3), NeckParams())
    assert math.degrees(math.hypot(yaw, pitch)) < 7
    assert yaw / pitch == pytest.approx(-4 / 3)


def test_a_radio_in_the_pauses_of_a_visitor_is_soon_ignored():
    rows = listen({"ahead": 0.0}, lambda t: "ahead" if t % 8 < 4 else "radio", 120)
    searching = [t for t, focus in rows if focus.cause == "voice"]
    assert 0 < len(searching) < 0.1 * len(rows)


def test_after_a_quiet_spell_old_noises_do_not_deafen_it():
    def speaker(t):
        return "radio" if t < 40 and t % 2 < 0.8 else "caller" if t > 55 else None

    rows = listen({"ahead": 0.0, "caller": 1.0}, speaker, 62)
    assert min(t for t, focus in rows if focus.cause == "voice" and t > 55) < 57
    assert rows[-1][1].target == "caller"


def test_lips_that_are_read_late_do_not_deafen_it_to_the_next_speaker():
    def speaker(t):
        if t >= 12:
            return "caller"
        return "unread lips" if t % 4 < 0.65 else "ahead" if t % 4 < 3 else None

    rows = listen({"ahead": 0.0, "caller": 0.7}, speaker, 15, known=("caller",))
    assert tried([row for row in rows if row[0] > 12]) == ["caller"]


def test_a_voice_that_microphones_place_is_looked_for_there():
    placed = Sound(Vec3.from_angles(-1.4, 0))
    # By the time of the voice, the sound itself has ceased to draw the gaze.
    rows = listen({"ahead": 0.0}, lambda t: "hidden" if t > 9 else None, 12, told=[placed])
    first = next(focus for _, focus in rows if focus.cause == "voice")
    assert (first.target, first.position.angles()[0]) == ("", pytest.approx(-1.4, abs=0.1))
