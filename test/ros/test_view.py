"""The view in a real browser, on real nodes. The tests share one launch, and leave it as it was."""

import math
from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace
from urllib.parse import urlsplit

import msgspec
import pytest
import viser
import yaml
import zstandard
from icu_head import msg
from rcl_interfaces import srv
from rclpy.parameter import parameter_value_to_python
from sensor_msgs.msg import JointState
from support import browser as web
from support.bags import read_all
from support.graph import Graph, process_of
from visualization_msgs.msg import MarkerArray
from websockets.sync.client import connect

from icu_gaze.config import param_files
from icu_gaze.config.resources import share
from icu_gaze.core.geometry import Vec3
from icu_gaze.experiments.puzzle.state import PuzzleState
from icu_gaze.head.profile import load_head
from icu_gaze.messages.codec import read
from icu_gaze.recording.bags.repair import _salvage
from icu_gaze.ros.runtime.node import LATCHED
from icu_gaze.web.view.cameras import SHOTS
from icu_gaze.web.view.puzzle_board import players_view

HEAD = load_head("bit")
NAME = "<u>{1+1}</u>/*a*"  # HTML, MDX and a path, to whatever would take it so
START = Vec3(0.8, 0.45, 1.6)
NECK_TURNS_RIGHT = "window.__viserMutable.nodeRefFromName['/robot/1'].quaternion.z < -0.05"
IN_PICTURE = """eyes => { const {camera, nodeRefFromName} = window.__viserMutable;
    camera.updateMatrixWorld();
    const point = nodeRefFromName['/room'].localToWorld(camera.position.clone().set(...eyes));
    const {x, y} = point.project(camera);
    return Math.abs(x) < 0.95 && Math.abs(y) < 0.95 }"""
ATTENTION, EVALUATOR = "selective_attention", "event_evaluator"


@pytest.fixture(scope="module")
def browser():
    web.require_chromium()
    with web.chromium() as browser:
        yield browser


@pytest.fixture(scope="class")
def live(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("view")
    person = {"id": NAME, "position": list(START), "looking": [[0, 3600]]}
    (folder / "one.yaml").write_text(yaml.dump({"duration": 3600, "people": [person]}))
    bags = {"/**/recorder": {"ros__parameters": {"folder": str(folder / "bags")}}}
    (folder / "params.yaml").write_text(yaml.dump(bags))
    graph = Graph(folder)
    try:
        files = f"scenario:={folder / 'one.yaml'}", f"params:={folder / 'params.yaml'}"
        launch, page = open_launch(graph, browser, "sim", *files)
        page.get_by_text("Drag a person").wait_for()
        yield SimpleNamespace(graph=graph, launch=launch, page=page, folder=folder)
        page.close()
    finally:
        graph.close()


def open_launch(graph, browser, name, *arguments):
    launch = graph.launch(name, *arguments, "view:=true", "view_port:=0", "narrate:=false")
    address = graph.wait_for(lambda: web.address_in(launch.output), "the view's address")
    return launch, web.open_view(browser, address)


@contextmanager
def newest(graph, message_type, topic, qos=1):
    """A function that gives the newest message, and waits for the first."""
    messages = []
    subscription = graph.node.create_subscription(message_type, topic, messages.append, qos)
    graph.wait_for(lambda: messages, f"a message on {topic}")
    yield lambda: messages[-1]
    graph.node.destroy_subscription(subscription)


def value(graph, node, name):
    answer = graph.ask(node, srv.GetParameters, "get_parameters", names=[name])
    return parameter_value_to_python(answer.values[0])


def tab(page, name):
    page.get_by_role("tab", name=name).click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def subscriptions_of(graph, node):
    return {name for name, _ in graph.node.get_subscriber_names_and_types_by_node(node, "/")}


def recorded_so_far(bag):
    return {topic.name for file in bag.glob("*.mcap") for topic, *_ in _salvage(file, [])}


def gaze_error(joints, point):
    gaze = HEAD.gaze(dict(zip(joints.name, joints.position, strict=True)))
    return math.degrees(gaze.direction.angle_to(point - gaze.origin))


class TestSimulator:
    def test_the_head_follows_a_person_who_is_dragged(self, live):
        graph, page, room, face = live.graph, live.page, SHOTS["Room"], HEAD.face_in_root
        shot = replace(room, position=face.apply(room.position), look_at=face.apply(room.look_at))
        chest = START + Vec3(0.06, 0, -0.45)
        tab(page, "Scene")
        with newest(graph, msg.Cast, "simulator/cast") as cast:
            graph.wait_for(lambda: web.can_grip(page, web.pixel_of(page, shot, chest)), "a grip")
            page.mouse.down()
            page.mouse.move(*web.pixel_of(page, shot, chest - Vec3(y=0.9)), steps=4)
            page.mouse.up()

            def where():
                return read(cast().actors[0].position, Vec3)

            graph.wait_for(lambda: where().distance(START - Vec3(y=0.9)) < 0.25, "the person")
            with newest(graph, JointState, "joint_states") as joints:
                graph.wait_for(lambda: gaze_error(joints(), where()) < 4, "the gaze")
            page.wait_for_function(NECK_TURNS_RIGHT)
            press(page, "Reset")
            graph.wait_for(lambda: where() == START, "the script")

    def test_the_room_stays_in_the_picture_when_that_narrows(self, live):
        page, room, size = live.page, SHOTS["Room"], live.page.viewport_size
        fits = """wanted => { const {fov, aspect} = window.__viserMutable.camera;
            return Math.abs(aspect * Math.tan(fov * Math.PI / 360) - wanted) < 0.005 }"""
        half_width = room.aspect * math.tan(math.radians(room.fov_deg / 2))
        aspect = "window.__viserMutable.camera.aspect"
        wide = page.evaluate(aspect)
        page.set_viewport_size({**size, "width": size["width"] - 100})
        page.wait_for_function(f"{aspect} < {wide}", polling=50)
        page.wait_for_function(fits, arg=half_width, polling=50)
        page.set_viewport_size(size)

    def test_people_are_added_directed_and_removed_and_the_robot_speaks(self, live):
        graph, page = live.graph, live.page
        tab(page, "Scene")
        press(page, "Add")
        chosen = web.control(page, "Person").locator("input").first
        graph.wait_for(lambda: chosen.input_value() == "guest_1", "the newcomer")
        with newest(graph, msg.Cast, "simulator/cast") as cast:
            page.wait_for_function(IN_PICTURE, arg=[*read(cast().actors[-1].position, Vec3)])
            web.control(page, "Wave").locator("input").click()
            graph.wait_for(lambda: cast().actors[-1].waving, "the wave")
            press(page, "Remove")
            graph.wait_for(lambda: [actor.id for actor in cast().actors] == [NAME], "the exit")
            web.control(page, "The robot speaks").locator("input").click()
            with newest(graph, msg.Speech, "speech") as speech:
                assert speech().speaking
                press(page, "Reset")
                graph.wait_for(lambda: not speech().speaking, "silence")

    def test_a_slider_sets_its_parameter_and_follows_it(self, live):
        graph, page, name = live.graph, live.page, "force.progress_weight"
        tab(page, "Tune")
        row = web.control(page, "Weight of progress")
        row.get_by_role("slider").press("End")
        graph.wait_for(lambda: value(graph, EVALUATOR, name) == 2, "the parameter")
        graph.tune(EVALUATOR, name, 0.7)
        graph.wait_for(lambda: row.get_by_role("textbox").input_value() == "0.7", "the slider")

    def test_a_number_that_is_typed_beside_a_slider_is_taken_whole_or_refused(self, live):
        graph, page, name = live.graph, live.page, "force.user_weight"
        tab(page, "Tune")
        box = web.control(page, "Weight of the user").get_by_role("textbox")
        for text in ("5", "0.125"):  # past the slider's end, and between its steps
            box.fill(text)
            box.blur()
            graph.wait_for(lambda text=text: value(graph, EVALUATOR, name) == float(text), text)
        box.fill("500")
        box.blur()
        page.get_by_text(f"{name} must be a number from 0 to 100, not 500").wait_for()
        graph.wait_for(lambda: box.input_value() == "0.125", "the value that holds")
        graph.tune(EVALUATOR, name, 0.2)

    def test_the_panel_covers_none_of_the_scene_on_a_tablet(self, live):
        page, size = live.page, live.page.viewport_size
        assert "icu_head" in page.title()
        clear = """least => { const box = [...document.querySelectorAll("canvas")].at(-1)
            .getBoundingClientRect(), at = (x, y) => document.elementFromPoint(x, y)?.tagName;
            return box.width >= least && at(box.right - 20, box.bottom - 20) == "CANVAS" }"""
        for width, height, least in ((768, 1024, 760), (size["width"], size["height"], 650)):
            page.set_viewport_size({"width": width, "height": height})
            page.wait_for_function(clear, arg=least, polling=50)
            page.get_by_role("note").filter(has_text=NAME).wait_for()

    def test_a_refusal_is_shown_with_its_reason(self, live):
        tab(live.page, "Tune")
        live.page.get_by_text("objects file", exact=True).last.wait_for()  # the evaluator's
        box = web.control(live.page, "input timeout (s)").locator("input")
        box.fill("500")
        box.press("Enter")
        live.page.get_by_text("input_timeout must be a number from 0.1 to 60 s").wait_for()
        live.graph.wait_for(lambda: box.input_value() == "1", "the value that holds")
        live.graph.tune(EVALUATOR, "input_timeout", 2.0)
        live.page.get_by_text("input_timeout must be").wait_for(state="hidden")
        live.graph.tune(EVALUATOR, "input_timeout", 1.0)

    def test_the_robot_is_given_a_state_an_emotion_and_a_gesture(self, live):
        graph, page = live.graph, live.page
        tab(page, "Scene")
        with newest(graph, msg.Conversation, "conversation_state", LATCHED) as state:
            for name in ("thinking", "idle"):
                web.choose(page, "State", name)
                graph.wait_for(lambda name=name: state().state == name, name)
        with newest(graph, msg.Focus, "focus") as focus:
            web.choose(page, "Emotion", "confused")
            press(page, "Emotion")
            graph.wait_for(lambda: focus().affect.emotion == "confusion", "the emotion")
        with newest(graph, JointState, "joint_states") as joints:
            web.choose(page, "Gesture", "shake")
            press(page, "Gesture")
            pan = joints().name.index("neck_pan")
            graph.wait_for(lambda: abs(joints().velocity[pan]) > 0.3, "the shake")

    def test_it_tells_who_speaks_and_whether_to_the_robot(self, live):
        page = live.page
        tab(page, "Scene")
        web.control(page, "Speak").locator("input").click()
        page.get_by_text(f"{NAME} is speaking, to the robot.").wait_for()
        press(page, "Reset")
        page.get_by_text("Nobody is speaking.").wait_for()

    def test_a_persona_is_taken_on_saved_and_put_off(self, live):
        graph, page, name = live.graph, live.page, "conversation.gaze_level"
        tab(page, "Tune")
        web.choose(page, "Persona", "shy")
        shown = web.control(page, "Eye contact").locator("input").first
        graph.wait_for(lambda: shown.input_value() == "low", "the persona")
        with page.expect_download() as download:
            press(page, "Save as a parameter file")
        download.value.save_as(saved := live.folder / "saved.yaml")
        assert param_files.load(saved, ATTENTION) == param_files.load("shy", ATTENTION)
        assert param_files.given(saved, ATTENTION).keys() <= {*param_files.given("shy", ATTENTION)}
        web.choose(page, "Persona", "none")
        graph.wait_for(lambda: value(graph, ATTENTION, name) == "normal", "the old value")

    def test_a_recording_outlives_its_recorder_in_a_second_bag(self, live):
        graph, page, bags = live.graph, live.page, live.folder / "bags"
        tab(page, "Scene")
        assert not bags.exists()
        press(page, "Start recording")
        page.get_by_role("button", name="Stop recording").wait_for()
        process_of(live.launch, "recorder").terminate()
        graph.wait_for(lambda: len([*bags.iterdir()]) == 2, "the second bag")
        second = max(bags.iterdir())
        graph.wait_for(lambda: "/focus" in recorded_so_far(second), "the focus in it")
        page.get_by_text(second.name).first.wait_for()

        stop = page.get_by_role("button", name="Stop recording")

        def stopped():  # a request is lost until DDS has matched the new recorder
            stop.evaluate_all("buttons => buttons.forEach(button => button.click())")
            return (second / "metadata.yaml").exists()

        graph.wait_for(stopped, "the end of the recording")
        page.get_by_role("button", name="Start recording").wait_for()
        graph.wait_for(lambda: "recorder" in graph.node.get_node_names(), "it to be discovered")
        graph.wait_for(lambda: not subscriptions_of(graph, "recorder"), "it to stand by")
        assert read_all(second)["/focus"]
        assert all((bag / "metadata.yaml").exists() for bag in bags.iterdir())

    def test_a_read_only_view_refuses_a_client_that_ignores_its_greyed_controls(self, live):
        graph, port = live.graph, urlsplit(live.page.url).port
        view = graph.start_node("view", "-r", "__node:=watcher", read_only=True, port=port)
        address = graph.wait_for(lambda: web.address_in(view.output), "its address")
        assert f"Port {port} is busy" in view.output
        protocol = [f"viser-v{viser.__version__}"]
        with connect(
            address.replace("http", "ws"), subprotocols=protocol, max_size=None, proxy=None
        ) as line:
            line.send(msgspec.msgpack.encode(CAMERA))
            for message in messages_from(line):
                # The slider is made anew as each node is found, so each one is tried.
                if message.get("props", {}).get("label") == "Extroversion":
                    slider, update = message, {"type": "GuiUpdateMessage", "uuid": message["uuid"]}
                    for updates in ({"removed": True}, {"value": math.nan}, {"value": 1.0}):
                        line.send(msgspec.msgpack.encode({**update, "updates": updates}))
                if "read-only" in message.get("updates", {}).get("content", ""):
                    break
            else:
                pytest.fail("it closed the line without a refusal")
        assert slider["props"]["disabled"]
        assert value(graph, ATTENTION, "idle.gaito.extroversion") == 0.5
        view.stop()

    def test_names_stay_text_and_nothing_is_fetched_from_outside(self, live):
        page, own = live.page, live.page.url.partition("?")[0]
        page.locator("b", has_text=NAME).first.wait_for(state="attached")
        assert page.locator("u").count() == 0
        assert [url for url in page.asked if not url.removeprefix("blob:").startswith(own)] == []
        assert page.locator(".tabler-icon-share").count() == 0
        assert page.faults == []

    def test_rviz_gets_the_same_scene_on_the_topics_that_its_configuration_names(self, live):
        config = yaml.safe_load((share() / "config" / "rviz" / "icu.rviz").read_text())
        displays = {each["Name"]: each for each in config["Visualization Manager"]["Displays"]}
        with newest(live.graph, MarkerArray, displays["Scene"]["Topic"]["Value"]) as scene:
            live.graph.wait_for(
                lambda: {NAME, "/gaze", "/focus"} <= {m.ns for m in scene().markers}
            )
            assert {marker.header.frame_id for marker in scene().markers} == {"odom"}
        assert live.graph.node.count_publishers(displays["Robot"]["Description Topic"]["Value"])


def test_a_letter_is_carried_by_mouse_and_a_closed_page_leaves_no_subscription(
    browser, graph, tmp_path
):
    _, page = open_launch(graph, browser, "puzzle", f"logs:={tmp_path}", "players_port:=0")
    with newest(graph, msg.PuzzleState, "puzzle/state", LATCHED) as state:
        tiles = read(state(), PuzzleState).tiles
        box, socket = tiles[0], next(t for t in tiles if t.kind == "shared" and not t.letter)
        shot = players_view(tiles)

        def hovers():
            page.mouse.click(*web.pixel_of(page, shot, box.position))
            return [(p.y, p.z) for p in state().players[0].pointer] == [box.position[1:]]

        graph.wait_for(hovers, "the hand over the box")
        page.mouse.down()
        page.mouse.move(*web.pixel_of(page, shot, socket.position), steps=4)
        graph.wait_for(lambda: state().players[0].holding == box.letter, "the letter in hand")
        page.mouse.up()
        graph.wait_for(lambda: (socket.id, box.letter) in [(t.id, t.letter) for t in state().tiles])

    assert "/focus" in subscriptions_of(graph, "view")
    page.close()
    graph.wait_for(
        lambda: not subscriptions_of(graph, "view"), "the view to drop its subscriptions"
    )


CAMERA = {  # the first thing that viser's client sends
    "type": "ViewerCameraMessage",
    **{
        "wxyz": (1, 0, 0, 0),
        "position": (3, 0, 2),
        "look_at": (0, 0, 1),
        "up_direction": (0, 0, 1),
    },
    **{"fov": 1, "near": 0.1, "far": 100, "image_height": 100, "image_width": 100},
}


def messages_from(line):
    """viser sends two sizes, and then that much packed msgpack."""
    for frame in line:
        size, packed = (int.from_bytes(frame[at : at + 8], "little") for at in (0, 8))
        window = zstandard.decompress(frame[16 : 16 + packed], max_output_size=size)
        yield from msgspec.msgpack.decode(window)["messages"]
