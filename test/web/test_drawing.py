"""What the page makes of a robot and of what it hears."""

import math
from html.parser import HTMLParser

import pytest
import trimesh

from icu_gaze.cli.main import main
from icu_gaze.core.emotions import Affect
from icu_gaze.core.events import Event, Events, Term
from icu_gaze.core.focus import Claim, Focus
from icu_gaze.core.geometry import Z_AXIS, Pose, Quat, Vec3
from icu_gaze.core.people import People, Person
from icu_gaze.core.signals import Belief
from icu_gaze.head.profile import load_head
from icu_gaze.session.loop import Decision
from icu_gaze.session.pipeline import Pipeline
from icu_gaze.sim.scenario_files import load_scenario
from icu_gaze.sim.simulation import simulate
from icu_gaze.sim.world import World, WorldParams
from icu_gaze.web.drawing.shapes import shapes_of
from icu_gaze.web.view.cameras import SHOTS, holding
from icu_gaze.web.view.panels import status as status_panels
from icu_gaze.web.view.panels.directing import SPOTS
from icu_gaze.web.view.panels.why import sentence
from icu_gaze.web.view.snapshot import NodeParameters, NodeStatus, Snapshot

MARKUP = '"><b id="x">'
PAN_TILT = """<robot name="r"><link name="base"/><link name="neck"/>
  <link name="head"><visual>
    <geometry><mesh filename="{}" scale="0.1 0.1 0.1"/></geometry></visual></link>
  <joint name="pan" type="continuous">
    <parent link="base"/><child link="neck"/><axis xyz="0 0 1"/></joint>
  <joint name="tilt" type="continuous">
    <parent link="neck"/><child link="head"/><axis xyz="0 1 0"/></joint>
</robot>"""


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.attributes, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.attributes += attrs

    def handle_data(self, data):
        self.text += data


def head_of(urdf, folder, link, forward):
    profile = folder / "head.yaml"
    flags = [f"--gaze-link={link}", f"--forward={forward}", f"--out={profile}"]
    assert main(["head", "init", str(urdf), *flags]) == 0
    return load_head(profile)


def test_words_from_outside_stay_plain_text():
    snapshot, m = Snapshot(), MARKUP
    event = Event("exogenous", m, m, Vec3(), 0.5, 1, 0, terms=(Term(m, 1),))
    affect = Affect(m, "joy", 1, 0, m)
    snapshot.hear_focus(
        Focus(0, "", Vec3(), m, cause=m, reason=m, claims=(Claim(event, 1),), affect=affect)
    )
    snapshot.hear_events(
        Events(0, "", Pose(), Pose(), beliefs=(Belief(m, m, m, "resolution", m),)), None
    )
    snapshot.health[m] = NodeStatus(1, m, {m: m}, 0)
    health = status_panels.health(snapshot, brief=False)
    page = Parsed("".join((status_panels.why(snapshot), status_panels.attention(snapshot), health)))
    assert ("id", "x") not in page.attributes
    assert m in page.text


@pytest.mark.parametrize(
    ("focus", "words"),
    [
        ({"target": "Eva", "is_person": True, "cause": "greeting"}, "at Eva: they just waved."),
        ({"target": "Eva", "is_person": True, "cause": "speaking"}, "at Eva: they just spoke."),
        ({"target": "Eva", "cause": "speaking", "aversion_yaw": 0.2}, "Glancing away from Eva"),
        ({"target": "cup", "cause": "pointing"}, "Looking at cup: someone is pointing at it."),
        ({"cause": "wander"}, "Looking around: nothing is happening."),
        ({"cause": "door_bell"}, "Looking over there: door bell."),
    ],
)
def test_why_begins_with_a_plain_sentence(focus, words):
    snapshot = Snapshot()
    snapshot.people.put(People(0, "", (Person("Eva", Vec3()),)), 0)
    snapshot.hear_focus(Focus(0, "", Vec3(), **focus))
    assert words in Parsed(status_panels.why(snapshot)).text


def test_every_cause_in_the_demo_has_its_words():
    head, scenario = load_head("bit"), load_scenario("demo")
    steps = simulate(World(head, scenario, WorldParams()), Pipeline(head), scenario.duration)
    for focus in (step.focus for step in steps if isinstance(step, Decision)):
        assert not sentence(focus).endswith(f": {focus.cause.replace('_', ' ')}."), focus


def test_the_room_steps_back_until_it_holds_any_newcomer():
    room = SHOTS["Room"]
    assert holding(room, [Vec3(0.7, 0.3, 0)]) == room
    for spot in SPOTS:
        shot = holding(room, [spot])
        seen = Pose(shot.position, Quat.facing(shot.look_at - shot.position)).local(spot)
        slope = math.tan(math.radians(shot.fov_deg) / 2)
        assert abs(seen.y) + 0.2 < slope * shot.aspect * seen.x
        assert abs(seen.z) + 0.2 < slope * seen.x


def test_a_choice_shows_each_term_and_the_habituation_until_the_next_choice():
    snapshot = Snapshot()
    terms = Term("distance", 0.5, 0.1), Term("progress", -0.8, 0.7)
    grab = Event("endogenous", "grab", "cup", Vec3(), 0.61, 1, 0, terms=terms)
    fidget = Event("exogenous", "motion", "b", Vec3(), 0.4, 1, 0)
    claims = Claim(grab, 0.61), Claim(fidget, 0.4, habituation=0.45)
    snapshot.hear_focus(Focus(0, "", Vec3(), "cup", claims=claims))
    snapshot.hear_focus(Focus(0.1, "", Vec3(), "cup"))
    text = Parsed(status_panels.attention(snapshot)).text
    assert all(part in text for part in ("distance 0.05", "progress 0.56", "habituation 0.45"))


def test_a_look_without_a_contest_is_told_from_a_choice_that_was_missed():
    snapshot = Snapshot()
    snapshot.hear_focus(Focus(1, "", Vec3(), "cup"))
    assert "before this page opened" in status_panels.attention(snapshot)
    snapshot.hear_focus(Focus(2, "", Vec3(), "a", since=2))
    assert "No contest" in status_panels.attention(snapshot)


def test_a_stages_bar_fills_over_its_declared_time():
    snapshot = Snapshot(
        settings={"event_evaluator": NodeParameters({}, {"staged.hint.interruptible": 2.0})}
    )
    snapshot.hear_focus(Focus(0, "", Vec3()))
    snapshot.hear_events(Events(0, "", Pose(), Pose(), stage="interruptible"), None)
    snapshot.advance(1.0)
    assert "width:12%" in status_panels.attention(snapshot)  # half of the first of four stages


def test_what_falls_silent_is_no_longer_shown_as_present():
    snapshot = Snapshot(health={"expression": NodeStatus(0, "ok", {}, 0)})
    snapshot.hear_focus(Focus(0, "", Vec3(), "a"))
    snapshot.advance(40)
    assert "Waiting for selective_attention" in status_panels.attention(snapshot)
    assert "silent for 40 s" in status_panels.health(snapshot, brief=True)
    assert not snapshot.spans


def test_a_robot_that_drives_is_placed_without_tf():
    snapshot, head = Snapshot(), load_head("bit")
    base = Pose(Vec3(3, 1, 0), Quat.about(Z_AXIS, 1))
    snapshot.hear_events(Events(0, "odom", Pose(), base @ head.face_in_root), head)
    assert snapshot.base.apply(Vec3(1, 2, 3)) == pytest.approx(base.apply(Vec3(1, 2, 3)))


@pytest.mark.parametrize("name", ["bit", "bit_pan_tilt"])
def test_all_of_bit_is_drawn(name):
    assert shapes_of(load_head(name)).missing == []


@pytest.mark.parametrize(
    ("name", "link", "forward"),
    [("icub", "l_eye", "+z"), ("interbotix_pxxls_cam", "pxxls_cam/camera_link", "+z")],
)
def test_a_robot_without_its_meshes_gets_a_head_and_an_eye(data, tmp_path, name, link, forward):
    head = head_of(data / "heads" / f"{name}.urdf", tmp_path, link, forward)
    shapes = shapes_of(head, data / "heads")
    assert shapes.missing[0].startswith("package://")
    assert {head.skull_link, link} <= {drawn for drawn, _ in shapes.meshes}


@pytest.mark.parametrize("filename", ["package://mine/skull.stl", "../skull.stl"])
def test_a_mesh_is_found_in_its_package_or_beside_the_urdf(tmp_path, filename):
    (folder := tmp_path / "mine" / "urdf").mkdir(parents=True)
    trimesh.creation.box((2, 2, 2)).export(folder.parent / "skull.stl")
    (folder / "r.urdf").write_text(PAN_TILT.format(filename))
    head = head_of(folder / "r.urdf", tmp_path, "head", "+x")
    ((mesh,),) = shapes_of(head, folder).meshes.values()
    assert mesh.extents == pytest.approx([0.2] * 3)
    (folder.parent / "skull.stl").write_text("damaged")
    assert shapes_of(head, folder).missing == [filename]
