"""What live nodes make of an input, a replay of their recording makes of it too."""

import itertools
import math
from array import array
from pathlib import Path
from statistics import median

import cv2
import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Vector3, Vector3Stamped
from icu_head import msg
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Bool
from support.bags import agreement, read_all, rows

from icu_gaze import Camera, ExternalEvent, Pose, Term, Vec3
from icu_gaze.cli.main import main
from icu_gaze.core.geometry import OPTICAL, Z_AXIS, Quat
from icu_gaze.head.profile import load_head
from icu_gaze.messages.codec import seconds
from icu_gaze.recording.bags.reader import Bag
from icu_gaze.recording.replay.as_recorded import live_run
from icu_gaze.recording.runs.reader import Run
from icu_gaze.ros.runtime.images import image_message, info_message
from icu_gaze.ros.runtime.messages import to_message
from icu_gaze.ros.runtime.node import LATCHED
from icu_gaze.ros.runtime.tf import TfBroadcaster

EXAMPLES = Path(__file__).parents[2] / "examples"


def start_recording(graph, bag, *options):
    recorder = graph.icu("record", "--out", bag, *options)
    graph.wait_for(lambda: graph.node.count_subscribers("/saved_state"), "the recorder")
    saved = graph.collect(msg.SavedState, "saved_state")
    nodes = {"event_evaluator", "selective_attention"}
    graph.wait_for(lambda: nodes <= {each.node for each in saved}, "the saved states")
    return recorder


def let_pass(graph, messages, count):
    goal = len(messages) + count
    graph.wait_for(lambda: len(messages) >= goal)


def replay(bag, out, *options):
    assert main(["replay", str(bag), "--out", str(out), *map(str, options)]) == 0
    return rows(out / "focus.csv")


def place_of(row):
    return [float(row[axis]) for axis in "xyz"]


def test_a_masked_face_speaks_when_the_sound_comes_from_it(graph, data, tmp_path):
    """The array is mounted a quarter turn to the left, so what is ahead is on its right."""
    video = cv2.VideoCapture(str(data / "talking/bbaf2n.mpg"))
    mask = np.array([[100, 172], [150, 166], [208, 172], [203, 220], [180, 255], [130, 255]])
    clip = [video.read()[1][..., ::-1].copy() for _ in range(70)]
    clip = [cv2.fillPoly(each, [mask], (160, 200, 225)) for each in clip]
    frames = itertools.cycle(clip + clip[::-1])
    for name in ("perception", "event_evaluator", "selective_attention"):
        graph.start_node(name)
    ears = Pose(Vec3(0.0, 0.0, 1.2), Quat.about(Z_AXIS, math.pi / 2))
    links = [("lens", Pose(Vec3(0.0, 0.0, 1.4)) @ OPTICAL), ("ears", ears)]
    TfBroadcaster(graph.node, static=True).send(0, [("base_link", *link) for link in links])
    people, colour = graph.collect(msg.People, "people"), graph.publisher(Image, "image_raw")
    array_ = graph.publisher(Vector3Stamped, "sound_direction")
    sound = Vector3Stamped(vector=Vector3(x=1.0))
    sound.header.frame_id = "ears"
    graph.repeat(0.1, lambda: colour.publish(image_message(next(frames), graph.now(), "lens")))
    graph.repeat(0.1, lambda: array_.publish(sound))
    recorder = start_recording(graph, bag := tmp_path / "bag", "--images")
    let_pass(graph, people, 20)
    assert {p.speaking for each in people for p in each.people} == {False}
    sound.vector = Vector3(y=-1.0)
    graph.wait_for(lambda: any(p.speaking for p in people[-1].people), "the speaker")
    let_pass(graph, people, 15)
    recorder.stop()

    replay(bag, tmp_path / "run", "--images")
    speaking = [row["speaking"] for row in rows(tmp_path / "run/people.csv")]
    assert (speaking[0], speaking[-1]) == ("0", "1")


def test_depth_voice_and_objects_count_the_same(graph, data, tmp_path):
    """Depth comes after its colour image, and a microphone that hears nothing is unplugged."""
    video = cv2.VideoCapture(str(data / "talking/bbaf2n.mpg"))
    clip = [pixels[..., ::-1].copy() for _ in range(55) if (pixels := video.read()[1]) is not None]
    frames, (height, width) = itertools.cycle(clip[20:] + clip[:20:-1]), clip[0].shape[:2]
    shelf = "{{frame: shelf, objects: [{{id: cup, position: [0, {}, 0]}}]}}"
    (tmp_path / "objects.yaml").write_text(shelf.format(0.5))
    graph.start_node("perception")
    graph.start_node("event_evaluator", objects_file=tmp_path / "objects.yaml")
    graph.start_node("selective_attention")
    links = [("lens", Pose(Vec3(0.0, 0.0, 1.4)) @ OPTICAL), ("shelf", Pose(Vec3(2.0, 0.0, 1.0)))]
    TfBroadcaster(graph.node, static=True).send(0, [("base_link", *link) for link in links])
    people, focus = graph.collect(msg.People, "people"), graph.collect(msg.Focus, "focus")
    topics = {"image_raw": Image, "depth/image_raw": Image, "camera_info": CameraInfo}
    colour, depth, info = (graph.publisher(kind, topic) for topic, kind in topics.items())
    voice, events = (
        graph.publisher(Bool, "voice_activity"),
        graph.publisher(msg.ExternalEvent, "external_events"),
    )
    far = array("B", np.full((height, width), 1500, np.uint16).tobytes())

    def publish():
        image = image_message(next(frames), graph.now(), "lens")
        info.publish(info_message(Camera.from_fov(width, height, math.radians(18)), image.header))
        colour.publish(image)
        image.encoding, image.step, image.data = "16UC1", 2 * width, far
        depth.publish(image)

    silence = graph.repeat(0.1, lambda: voice.publish(Bool(data=False)))
    graph.repeat(0.05, publish)
    recorder = start_recording(graph, bag := tmp_path / "bag", "--images")
    let_pass(graph, people, 60)
    bell = graph.repeat(
        1, lambda: events.publish(to_message(ExternalEvent("bell", "endogenous", "cup", force=1)))
    )
    live_cup = graph.wait_for(lambda: next((f.position for f in focus if f.cause == "bell"), None))
    bell.cancel()
    silence.cancel()
    unplugged = graph.now()
    graph.wait_for(lambda: any(p.speaking for each in people for p in each.people), "the lips")
    let_pass(graph, people, 60)
    recorder.stop()

    replayed = replay(bag, tmp_path / "run", "--images")
    start = min(messages[0][0] for messages in read_all(bag).values())
    live = [(seconds(each.header.stamp), p) for each in people for p in each.people]
    again = rows(tmp_path / "run/people.csv")
    assert median(p.position.x for _, p in live) == pytest.approx(1.5, abs=0.02)
    assert median(float(row["x"]) for row in again) == pytest.approx(1.5, abs=0.02)
    assert min(t for t, p in live if p.speaking) > unplugged
    assert min(start + float(row["t"]) for row in again if row["speaking"] == "1") > unplugged
    cup = next(row for row in replayed if row["cause"] == "bell")
    assert place_of(cup) == [live_cup.x, live_cup.y, live_cup.z] == [2, 0.5, 1]

    (tmp_path / "moved.yaml").write_text(shelf.format(-0.5))
    moved = f"event_evaluator: {{ros__parameters: {{objects_file: {tmp_path}/moved.yaml}}}}"
    (tmp_path / "params.yaml").write_text(moved)
    replayed = replay(bag, tmp_path / "run", "--params", tmp_path / "params.yaml")
    assert place_of(next(row for row in replayed if row["cause"] == "bell")) == [2, -0.5, 1]


def test_the_example_policy_runs_live_and_its_recording_replays(graph, tmp_path, monkeypatch):
    graph.env["PYTHONPATH"] = str(EXAMPLES)
    graph.launch("sim", "scenario:=lobby", f"params:={EXAMPLES}/nearest_person.yaml")
    focus = graph.collect(msg.Focus, "focus")
    graph.wait_for(lambda: any(each.cause == "nearest" and each.is_person for each in focus))
    recorder = start_recording(graph, bag := tmp_path / "bag")
    let_pass(graph, focus, 150)
    recorder.stop()
    monkeypatch.syspath_prepend(EXAMPLES)
    replay(bag, tmp_path / "run", "--params", EXAMPLES / "nearest_person.yaml")
    assert agreement(bag, tmp_path / "run") >= 0.95
    assert "nearest" not in {row["cause"] for row in replay(bag, tmp_path / "unasked")}


def test_other_softwares_events_and_the_role_in_conversation_are_recorded(graph, tmp_path):
    talker = "{id: a, position: [1.5, 0, 1.6], looking: [[0, 600]], speaking: [[0, 600]]}"
    (tmp_path / "talk.yaml").write_text(f"{{duration: 600, people: [{talker}]}}")
    graph.launch("sim", f"scenario:={tmp_path}/talk.yaml")
    focus, reports = (
        graph.collect(msg.Focus, "focus"),
        graph.collect(DiagnosticArray, "/diagnostics"),
    )
    roles = graph.collect(msg.GazeRole, "gaze_role", LATCHED)
    graph.wait_for(lambda: roles and roles[-1].role == "listening")
    recorder = start_recording(graph, bag := tmp_path / "bag")
    events = graph.publisher(msg.ExternalEvent, "external_events")
    graph.wait_for(lambda: events.get_subscription_count() == 2, "the evaluator and the recorder")
    let_pass(graph, focus, 30)
    terms = Term("loudness", 1.0, 0.5), Term("novelty", 0.8, 0.5)
    doorbell = to_message(ExternalEvent("doorbell", position=Vec3(1.0, -2.0, 1.5), terms=terms))
    doorbell.header.frame_id = "base_link"
    for each in (to_message(ExternalEvent("call", target="ghost")), msg.ExternalEvent(), doorbell):
        events.publish(each)
    won = graph.wait_for(lambda: next((f for f in focus if f.cause == "doorbell"), None))
    assert (won.force, won.position.y) == pytest.approx((0.9, -2.0))
    assert [term.name for term in won.claims[0].event.terms] == ["loudness", "novelty"]
    for fault in ("an event needs a cause", "'ghost', who is unknown"):
        graph.wait_for(
            lambda f=fault: any(f in s.message for r in reports for s in r.status), fault
        )
    let_pass(graph, focus, 30)
    recorder.stop()

    assert "doorbell" in {row["cause"] for row in replay(bag, tmp_path / "run")}
    assert Run(tmp_path / "run", "replayed").share_at_partner("listening") is not None
    with Bag(bag) as opened:
        recorded = [d.focus for d in live_run(opened, load_head()) if hasattr(d, "focus")]
    assert {each.role for each in recorded if each.cause == "doorbell"} == {""}
    assert "listening" in {each.role for each in recorded}

    names = graph.icu("param", "list", "expression")
    graph.wait_for(lambda: names.popen.poll() is not None)
    listed = names.output.split()
    assert listed.index("servo.lag") < listed.index("frame_prefix")
