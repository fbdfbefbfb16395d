"""Things going wrong in the real process graph."""

import math
import re
import signal

import psutil
import pytest
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Point, TransformStamped
from icu_head.msg import Events, Focus, ObjectOfInterest, Objects, People, Person
from rcl_interfaces.srv import GetParameters
from sensor_msgs.msg import JointState
from std_srvs.srv import SetBool
from support.graph import process_of
from tf2_msgs.msg import TFMessage
from trajectory_msgs.msg import JointTrajectory

from icu_gaze.core.geometry import X_AXIS, Vec3
from icu_gaze.head.profile import load_head
from icu_gaze.messages.codec import read, seconds
from icu_gaze.ros.runtime.joints import joint_state_message
from icu_gaze.ros.runtime.memory import RUN, Memory
from icu_gaze.ros.runtime.messages import to_time

HEAD = load_head("bit")
NECK = [hinge.joint for hinge in HEAD.neck.hinges]
CLIP = "video/head-pose-face-detection-male.gif"
TUNED = {
    "event_evaluator": ("force.user_weight", 2.5),
    "selective_attention": ("shortest_look", 0.45),
    "expression": ("joint_timeout", 2.0),
    "perception": ("hfov_deg", 65.0),
    "simulator": ("patience", 7.0),
}


class Watch:
    def __init__(self, graph):
        self.graph = graph
        self.focus = graph.collect(Focus, "focus", 1)
        self.joints = graph.collect(JointState, "joint_states", 1)
        self.reports = graph.collect(DiagnosticArray, "/diagnostics")

    def status(self, node):
        return next((s for r in self.reports[::-1] for s in r.status if s.name == node), None)

    def figure(self, node, key):
        status = self.status(node)
        return next((int(v.value) for v in status.values if v.key == key), 0) if status else 0

    def says(self, node, words):
        self.reports.clear()
        self.graph.wait_for(lambda: words in getattr(self.status(node), "message", ""), words)

    def gaze(self):
        return HEAD.gaze(dict(zip(self.joints[-1].name, self.joints[-1].position, strict=True)))

    def eye_contact(self, what="eye contact"):
        def is_made():
            if not (self.focus and self.joints and self.focus[-1].is_person):
                return False
            gaze = self.gaze()
            wanted = read(self.focus[-1].position, Vec3) - gaze.origin
            return gaze.direction.angle_to(wanted) < math.radians(3)

        self.focus.clear()
        self.joints.clear()
        self.graph.wait_for(is_made, what)


@pytest.fixture
def over_udp(graph, tmp_path):
    """Now and then, a kill breaks Fast DDS's shared memory in the processes that live on."""
    address = "<locator><udpv4><address>127.0.0.1</address></udpv4></locator>"
    (tmp_path / "udp.xml").write_text(
        '<profiles><participant profile_name="udp" is_default_profile="true"><rtps>'
        f"<defaultUnicastLocatorList>{address}</defaultUnicastLocatorList>"
        "</rtps></participant></profiles>"
    )
    for name in ("FASTRTPS", "FASTDDS"):  # Kilted's has the second name
        graph.env[f"{name}_DEFAULT_PROFILES_FILE"] = str(tmp_path / "udp.xml")


def test_a_killed_node_comes_back_on_another_shared_memory_port(graph, tmp_path):
    graph.env[RUN], graph.env["TMPDIR"] = "run", str(tmp_path)
    ports = []
    for _ in range(2):
        node = graph.start_node("narrator")
        graph.tune("narrator", "enabled", False)
        files = psutil.Process(node.popen.pid).open_files()
        ports.append({each.path for each in files if re.search(r"_port\d{5}_el", each.path)})
        node.popen.kill()
        node.wait()
    assert all(ports)
    assert not ports[0] & ports[1]


@pytest.mark.timeout(300)
@pytest.mark.usefixtures("over_udp")
def test_each_killed_node_comes_back_with_its_tuning_and_the_head_looks_again(graph, data):
    launch = graph.launch("camera", f"source:={data / CLIP}")
    watch = Watch(graph)
    watch.eye_contact()
    for node, (name, value) in TUNED.items():
        graph.tune(node, name, value)

    for node in (*TUNED, "camera", "state_publisher", "narrator"):
        process_of(launch, node).send_signal(signal.SIGKILL if node in TUNED else signal.SIGTERM)
        graph.wait_for(lambda node=node: watch.figure(node, "restarts") == 1, f"{node}'s return")
        watch.eye_contact(f"eye contact after {node} was killed")

    for node, (name, value) in TUNED.items():
        answer = graph.call(
            GetParameters, f"{node}/get_parameters", GetParameters.Request(names=[name])
        )
        assert answer.values[0].double_value == value
    assert "was killed by signal 9; restarting it" in launch.output
    assert "Traceback" not in launch.output


@pytest.fixture
def visited(graph):
    """A simulated head, and someone to its left whom the test reports."""
    launch = graph.launch("sim", "scenario:=none", "narrate:=false")
    people = graph.publisher(People, "people")

    def report():
        guest = Person(id="guest", position=Point(x=1.0, y=0.9, z=1.6), looking=True)
        message = People(people=[guest])
        message.header.stamp, message.header.frame_id = to_time(graph.now()), "base_link"
        people.publish(message)

    watch = Watch(graph)
    watch.launch, watch.reporting = launch, graph.repeat(0.05, report)
    watch.eye_contact()
    return watch


@pytest.mark.usefixtures("over_udp")
def test_no_restart_makes_the_commands_jump_and_a_paused_head_stays_paused(graph, visited):
    watch, launch = visited, visited.launch
    for node in ("event_evaluator", "selective_attention"):
        graph.tune(node, "input_timeout", 60.0)  # a busy test is not a blind head, which rests
    graph.wait_for(lambda: watch.joints[-1].position[watch.joints[-1].name.index(NECK[0])] > 0.3)
    commands = graph.collect(JointTrajectory, "joint_trajectory", 1000)
    for node in ("expression", "simulator"):
        process_of(launch, node).kill()
        graph.wait_for(lambda node=node: watch.figure(node, "restarts") == 1, f"{node}'s return")
        enough = len(commands) + 25
        graph.wait_for(lambda enough=enough: len(commands) > enough, "commands again")
        watch.eye_contact()
    turns = [c.points[0].positions[c.joint_names.index(NECK[0])] for c in commands]
    assert min(turns) > 0.15, "it went back to rest"

    graph.call(SetBool, "expression/pause", SetBool.Request(data=True))
    process_of(launch, "expression").kill()
    graph.wait_for(lambda: watch.figure("expression", "restarts") == 2, "its second return")
    assert {v.key: v.value for v in watch.status("expression").values}["paused"] == "True"


def test_a_restarted_expression_leaves_the_head_where_it_is_until_it_hears_a_focus(graph, tmp_path):
    graph.env[RUN], graph.env["TMPDIR"] = "run", str(tmp_path)
    watch, commands = Watch(graph), graph.collect(JointTrajectory, "joint_trajectory")
    joints = graph.node.create_publisher(JointState, "joint_states", 10)
    turned = {**HEAD.rest, NECK[0]: 0.6}
    graph.repeat(0.02, lambda: joints.publish(joint_state_message(graph.now(), turned)))
    first = graph.start_node("expression")
    graph.wait_for(lambda: commands, "it to look ahead, as it does on a first start")
    first.stop()

    graph.start_node("expression")
    graph.wait_for(lambda: watch.figure("expression", "restarts") == 1, "its return")
    commands.clear()
    watch.says("expression", "no focus since the restart")
    assert not commands

    focus = graph.publisher(Focus, "focus")
    left = Focus(target="guest", kind="spontaneous", position=Point(x=1.0, y=0.9, z=1.6))
    graph.repeat(0.05, lambda: focus.publish(left))
    graph.wait_for(lambda: commands, "it to command again")


def test_without_people_or_joint_states_it_settles_says_why_and_resumes(graph, visited):
    watch = visited
    watch.reporting.cancel()
    graph.wait_for(lambda: watch.focus[-1].cause == "blind", "it to know that it is blind")
    graph.wait_for(lambda: watch.gaze().direction.angle_to(X_AXIS) < 0.05, "it to face ahead")
    watch.says("event_evaluator", "nothing arrives on people")
    watch.reporting.reset()
    watch.eye_contact()

    commands = graph.collect(JointTrajectory, "joint_trajectory", 1)
    graph.wait_for(lambda: commands)
    simulator = process_of(watch.launch, "simulator")
    simulator.suspend()
    try:
        watch.says("expression", "joint_states has nothing on")
        assert not any(commands[-1].points[-1].velocities)
        commands.clear()
    finally:
        simulator.resume()
    graph.wait_for(lambda: commands, "it to command again")
    watch.eye_contact()


def test_a_stopped_camera_is_named_and_sight_returns_with_it_in_any_order_of_starting(graph, data):
    watch = Watch(graph)
    for node in ("expression", "selective_attention", "event_evaluator", "perception"):
        graph.start_node(node)
        graph.wait_for(lambda node=node: watch.status(node), f"{node} to start before its input")
    watch.says("perception", "no images arrive")
    for node in ("state_publisher", "simulator"):
        graph.start_node(node)
    camera = graph.start_node("camera", source=data / CLIP)
    watch.eye_contact()
    camera.popen.send_signal(signal.SIGSTOP)
    watch.says("perception", "no images arrive")
    graph.wait_for(lambda: watch.focus[-1].cause == "blind", "it to rest")
    camera.popen.send_signal(signal.SIGCONT)
    watch.eye_contact()


def test_bad_entries_and_stamps_are_dropped_or_repaired_and_counted(graph):
    graph.start_node("event_evaluator", input_timeout=60)
    watch, events = Watch(graph), graph.collect(Events, "events")
    people, objects = graph.publisher(People, "people"), graph.publisher(Objects, "objects")
    tf = graph.publisher(TFMessage, "/tf")
    graph.wait_for(lambda: graph.node.count_publishers("events"))
    here, nowhere = Point(x=1.0, z=1.5), Point(x=math.nan)

    def answer(stamp, *persons):
        message = People(people=persons)
        message.header.stamp = to_time(stamp)
        events.clear()
        again = graph.repeat(0.2, lambda: people.publish(message))
        graph.wait_for(lambda: events, "an answer")
        again.cancel()
        return events[-1]

    crowd = [Person(id=id_, position=at) for id_, at in [("a", here), ("a", here), ("", here)]]
    for off in (-graph.now(), -2, 3600):
        stamp = max(0.0, graph.now() + off)
        crowd[0].last_seen = to_time(stamp)
        step = answer(stamp, *crowd, Person(id="b", position=nowhere))
        assert [each.id for each in step.people] == ["a"]
        assert step.header.frame_id == "base_link"
        assert seconds(step.header.stamp) == pytest.approx(graph.now(), abs=30)
        assert seconds(step.people[0].last_seen) <= seconds(step.header.stamp)

    things = [ObjectOfInterest(id="cup", position=here), ObjectOfInterest(id="x", position=nowhere)]
    objects.publish(Objects(objects=things))
    graph.wait_for(lambda: [each.id for each in answer(0.0).objects] == ["cup"], "the cup alone")
    tf.publish(TFMessage(transforms=[TransformStamped(child_frame_id="orphan")]))
    people.publish(People(people=[Person(id=str(number)) for number in range(201)]))
    counted = "bad people", "people without a frame", "people restamped", "bad objects"
    for key in (*counted, "bad transforms"):
        graph.wait_for(lambda key=key: watch.figure("event_evaluator", key), key)
    limit = "201 people are more than the limit of 200"
    graph.wait_for(lambda: any(limit in s.message for r in watch.reports for s in r.status), limit)


def test_the_pause_doubles_while_a_node_keeps_ending_and_is_forgotten_once_it_lasts(tmp_path):
    now, pauses = 0.0, []
    for lifetime in [1] * 10 + [31, 1]:
        pauses.append(Memory(tmp_path / "run" / "node.json").note_start(now))
        now += pauses[-1] + lifetime
    assert pauses == [0, 0, 0.5, 1, 2, 4, 8, 16, 30, 30, 30, 0]
