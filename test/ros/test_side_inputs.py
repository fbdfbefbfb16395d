"""The evaluator and attention nodes, fed as other software would feed them."""

import math

import pytest
from action_msgs.msg import GoalStatus
from control_msgs.action import PointHead
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Point, PointStamped, Vector3, Vector3Stamped
from icu_head import msg
from icu_head.action import LookAt
from interaction_skills.action import LookAt as Skill
from rclpy.action import ActionClient
from rosgraph_msgs.msg import Clock
from std_msgs.msg import Bool, Header, String
from std_skills.msg import Meta, Result

from icu_gaze.core.geometry import Vec3
from icu_gaze.core.people import People, Person
from icu_gaze.core.task import ObjectOfInterest, Objects, TaskProgress
from icu_gaze.head.profile import load_head
from icu_gaze.messages.codec import read, seconds
from icu_gaze.ros.runtime.messages import to_message, to_time

SCENARIO = """
duration: 600
base: {path: [[0, 1, 0, 0]]}
people: [{id: a, position: [2.5, 0.5, 1.6]}]
"""


@pytest.fixture
def focus(graph, tmp_path):
    """Of a robot that stands a metre along x from the origin of odom."""
    (tmp_path / "scene.yaml").write_text(SCENARIO)
    graph.launch("sim", f"scenario:={tmp_path}/scene.yaml", "narrate:=false")
    events, focus = graph.collect(msg.Events, "events", 1), graph.collect(msg.Focus, "focus")
    graph.wait_for(
        lambda: focus and events and events[-1].people and events[-1].body.position.x > 1
    )
    return focus


class Client:
    def __init__(self, graph, action, name):
        self._graph, self._client = graph, ActionClient(graph.node, action, name)
        graph.wait_for(self._client.server_is_ready, name)
        self.feedback = []

    def send(self, goal):
        sent = self._client.send_goal_async(goal, lambda each: self.feedback.append(each.feedback))
        return self._graph.result(sent)

    def end_of(self, handle):
        answer = self._graph.result(handle.get_result_async())
        return answer.status, getattr(answer.result, "outcome", None)


def point(frame, x, y, z):
    return PointStamped(header=Header(frame_id=frame), point=Point(x=x, y=y, z=z))


def test_the_look_at_action_holds_ranks_cancels_and_returns_to_autonomy(graph, focus):
    looks = Client(graph, LookAt, "look_at")
    held = looks.send(LookAt.Goal(point=point("base_link", 1.0, -0.8, 1.0), priority=1))
    graph.wait_for(lambda: looks.feedback and looks.feedback[-1].error < math.radians(3))
    assert read(focus[-1].position, Vec3) == pytest.approx((2.0, -0.8, 1.0))

    aborted = GoalStatus.STATUS_ABORTED
    assert looks.end_of(looks.send(LookAt.Goal(target="a"))) == (aborted, "outranked")
    refusal = "refused: unknown target 'b'; the nearest valid name is 'a'; the valid ones are a"
    assert looks.end_of(looks.send(LookAt.Goal(target="b", priority=2))) == (aborted, refusal)
    for goal, reason in [
        (LookAt.Goal(point=point("odom", math.nan, 0.0, 0.0)), "nan is not a usable number"),
        (LookAt.Goal(target="a", duration=-1.0), "duration must be 0 or more"),
        (LookAt.Goal(point=point("moon", 1.0, 0.0, 0.0)), "no transform from 'moon'"),
    ]:
        status, outcome = looks.end_of(looks.send(goal))
        assert (status, reason in outcome) == (aborted, True)
    assert focus[-1].kind == "commanded"

    graph.result(held.cancel_goal_async())
    assert looks.end_of(held) == (GoalStatus.STATUS_CANCELED, "cancelled")
    glance = looks.send(LookAt.Goal(target="a", glance=True))
    assert looks.end_of(glance) == (GoalStatus.STATUS_SUCCEEDED, "done")
    graph.wait_for(lambda: ("commanded", "a") in {(each.kind, each.target) for each in focus})
    graph.wait_for(lambda: focus[-1].kind != "commanded", "autonomy")


def test_point_head_succeeds_on_arrival_and_aborts_out_of_reach(graph, focus):
    heads = Client(graph, PointHead, "point_head_action")
    in_the_picture = point(load_head("bit").camera_link, 0.4, 0.1, 1.5)
    arrived = heads.end_of(heads.send(PointHead.Goal(target=in_the_picture, max_velocity=1.0)))
    assert arrived[0] == GoalStatus.STATUS_SUCCEEDED
    assert heads.feedback[0].pointing_angle_error != heads.feedback[-1].pointing_angle_error
    graph.wait_for(lambda: list(focus[-1].max_speed) == [1.0])
    assert len({read(each.position, Vec3) for each in focus if each.kind == "commanded"}) == 1
    lens = {"pointing_frame": "/camera_optical_frame", "pointing_axis": Vector3(z=1.0)}
    near = PointHead.Goal(target=point("base_link", 0.6, -0.3, 1.3), **lens)
    assert heads.end_of(heads.send(near))[0] == GoalStatus.STATUS_SUCCEEDED
    near.pointing_frame = "base_link"
    assert heads.end_of(heads.send(near))[0] == GoalStatus.STATUS_ABORTED
    behind = heads.send(PointHead.Goal(target=point("base_link", -2.0, 0.1, 1.4)))
    assert heads.end_of(behind)[0] == GoalStatus.STATUS_ABORTED
    graph.wait_for(lambda: focus[-1].kind != "commanded", "autonomy")


def test_the_look_at_skill_tracks_glances_back_resets_and_lets_go(graph, focus):
    skill, right = Client(graph, Skill, "/skill/look_at"), point("odom", 2.0, -0.8, 1.0)

    def send(policy, priority=128, **fields):
        return skill.send(Skill.Goal(meta=Meta(priority=priority), policy=policy, **fields))

    def code(handle):
        return graph.result(handle.get_result_async()).result.result.error_code

    def is_told(y):
        return focus[-1].kind == "commanded" and focus[-1].position.y == pytest.approx(y, abs=1e-3)

    tracking = send("", target=right)
    graph.wait_for(lambda: is_told(-0.8) and skill.feedback)
    glance = send("glance", target=point("odom", 2.0, 0.3, 1.0))
    graph.wait_for(lambda: is_told(0.3), "the glance")
    assert code(glance) == Result.ROS_ENOERR
    graph.wait_for(lambda: is_told(-0.8), "tracking again")

    assert code(send("glance")) == code(send("stare")) == Result.ROS_EBADMSG
    assert code(send("random")) == Result.ROS_ENOTSUP
    assert code(send("auto", 1)) == code(send("", 1, target=right)) == Result.ROS_EOTHER
    assert code(send("reset")) == Result.ROS_ENOERR
    assert code(tracking) == Result.ROS_EINTR
    assert is_told(0)

    cancelled = send("tracking", target=right)
    graph.result(cancelled.cancel_goal_async())
    assert code(cancelled) == Result.ROS_ECANCELED
    tracking = send("tracking", target=right)
    graph.wait_for(lambda: is_told(-0.8))
    assert (code(send("social")), code(tracking)) == (Result.ROS_ENOERR, Result.ROS_EINTR)
    graph.wait_for(lambda: focus[-1].kind != "commanded", "autonomy")


def test_objects_progress_sound_speech_and_gestures_arrive_by_their_topics(graph, focus):
    def until(cause, message_type, topic, message):
        publisher = graph.publisher(message_type, topic)
        timer = graph.repeat(0.2, lambda: publisher.publish(message))
        graph.wait_for(lambda: focus[-1].cause == cause, cause)
        timer.cancel()
        return focus[-1]

    objects = graph.publisher(msg.Objects, "objects")
    cup = to_message(Objects(0, "base_link", (ObjectOfInterest("cup", Vec3(1, 0, 1.2)),)))
    graph.repeat(0.2, lambda: objects.publish(cup))
    act = to_message(TaskProgress("", "cup", -0.5, cause="spill"))
    spill = until("spill", msg.TaskProgress, "task_progress", act)
    assert (spill.target, spill.expression, spill.position.x) == ("cup", "negative", 2.0)

    noise = Vector3Stamped(header=Header(frame_id="base_link"), vector=Vector3(y=-1.0))
    assert until("sound", Vector3Stamped, "sound_direction", noise).position.y < -1.9
    talk = until("conversation", Bool, "robot_speaking", Bool(data=True))
    assert (talk.target, talk.in_conversation) == ("a", True)

    gestures = graph.publisher(String, "gesture")
    graph.repeat(0.5, lambda: gestures.publish(String(data="nod")))
    graph.wait_for(lambda: "nod" in {each.gesture for each in focus}, "a nod")


def test_bad_and_late_messages_are_counted_and_the_evaluator_carries_on(graph):
    graph.start_node("event_evaluator", input_timeout=60)
    events = graph.collect(msg.Events, "events")
    reports = graph.collect(DiagnosticArray, "/diagnostics")
    people = graph.publisher(msg.People, "people")

    def send(stamp, x):
        people.publish(to_message(People(stamp, "base_link", (Person("a", Vec3(x, 0, 1.5)),))))

    timer = graph.repeat(0.1, lambda: send(0, 1.0))
    graph.wait_for(lambda: events, "an answer")
    timer.cancel()
    assert abs(seconds(events[0].header.stamp) - graph.now()) < 30
    send(graph.now(), math.nan)
    send(0, 2.0)
    graph.wait_for(lambda: events[-1].people[0].position.x == 2)

    def counts():
        return {each.key: each.value for each in reports[-1].status[0].values} if reports else {}

    graph.wait_for(
        lambda: counts().get("bad people") == "1" and counts()["people restamped"] != "0"
    )


def test_the_stages_follow_a_simulated_clock_and_begin_again_when_it_jumps_back(graph):
    for node in ("event_evaluator", "selective_attention"):
        graph.start_node(node, use_sim_time="true")
    focus = graph.collect(msg.Focus, "focus")
    clock, people = (
        graph.node.create_publisher(Clock, "/clock", 1),
        graph.publisher(msg.People, "people"),
    )
    now, who = 500.0, "first"

    def tick():
        nonlocal now
        now += 0.05
        clock.publish(Clock(clock=to_time(now)))
        person = Person(who, Vec3(1.5, 0, 1.5), looking=True)
        people.publish(to_message(People(now - 0.05, "base_link", (person,))))

    graph.repeat(0.05, tick)
    graph.wait_for(lambda: focus and focus[-1].target == "first" and focus[-1].since.sec >= 500)
    now, who = 10.0, "second"
    graph.wait_for(lambda: focus[-1].target == "second" and focus[-1].since.sec < 500)
