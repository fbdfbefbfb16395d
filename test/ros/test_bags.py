"""Recording and playing, with real processes over DDS."""

from icu_head import msg
from sensor_msgs.msg import JointState
from support.bags import KEPT, agreement, read_all
from support.graph import process_of
from tf2_msgs.msg import TFMessage

from icu_gaze.cli.main import main

BUSY = """
duration: 9
camera: {latency: 0.1, noise_deg: 0.3}
people:
  - {id: a, position: [1.5, 0.6, 1.6], looking: [[0, 9]], speaking: [[1, 4]]}
  - {id: b, position: [1.8, -0.6, 1.6], looking: [[0, 9]], waving: [[4, 6]]}
look_at: [[7, 8, 1, 0, 1]]
robot_speaking: [[5, 7]]
"""


def ended(graph, process):
    graph.wait_for(lambda: process.popen.poll() is not None, "a process to end")
    return process.popen.returncode, process.output


def let_pass(graph, focus, steps):
    goal = len(focus) + steps
    graph.wait_for(lambda: len(focus) >= goal)


def test_a_recording_begun_in_mid_run_replays_to_the_live_decisions(graph, tmp_path):
    (tmp_path / "busy.yaml").write_text(BUSY)
    launch = graph.launch("sim", f"scenario:={tmp_path}/busy.yaml")
    focus = graph.collect(msg.Focus, "focus")
    graph.wait_for(lambda: any(each.target == "b" for each in focus))
    bag = tmp_path / "bag"
    recorder = graph.icu("record", "--out", bag)
    graph.wait_for(lambda: graph.node.count_subscribers("/saved_state"), "the recorder")
    let_pass(graph, focus, 60)
    change = graph.icu("param", "set", "selective_attention", "conversation.gaze_level", "low")
    assert ended(graph, change)[0] == 0
    attention = process_of(launch, "selective_attention")
    attention.suspend()  # so that it misses some events, and finds others stale
    let_pass(graph, graph.collect(msg.Events, "events"), 70)
    attention.resume()
    let_pass(graph, focus, 200)
    recorder.press_ctrl_c()
    assert ended(graph, recorder)[0] == 0

    assert main(["replay", str(bag), "--out", str(tmp_path / "run")]) == 0
    assert agreement(bag, tmp_path / "run") >= 0.95
    topics = read_all(bag)
    assert "<robot" in topics["/robot_description"][0][1].data
    changed = [p.name for _, each in topics["/parameter_events"] for p in each.changed_parameters]
    assert "conversation.gaze_level" in changed
    code, output = ended(graph, graph.icu("record", "--out", bag))
    assert (code != 0, "never overwritten" in output) == (True, True)


def test_after_a_kill_the_robot_runs_on_and_repair_saves_all_but_the_last_second(graph, tmp_path):
    bag = tmp_path / "bag"
    launch = graph.launch("sim", f"record:={bag}")
    focus = graph.collect(msg.Focus, "focus")
    graph.wait_for(lambda: any(each.target == "visitor" for each in focus))
    let_pass(graph, focus, 60)
    recorder, killed = process_of(launch, "recorder"), graph.now()
    recorder.kill()
    graph.wait_for(lambda: "[recorder] was killed" in launch.output)
    let_pass(graph, focus, 30)
    assert launch.popen.poll() is None

    original = next(bag.glob("*.mcap")).read_bytes()
    assert main(["repair", str(bag)]) == 0
    assert killed - read_all(bag)["/people"][-1][0] <= 1
    assert next(bag.glob("damaged/*.mcap")).read_bytes() == original
    assert main(["replay", str(bag), "--out", str(tmp_path / "run")]) == 0


def test_a_looping_bag_drives_nodes_on_its_clock_without_the_heads_own_transforms(graph, tmp_path):
    recorder = graph.icu("record", "--out", tmp_path / "lap", "--use-sim-time")
    for node in ("event_evaluator", "selective_attention"):
        graph.start_node(node, use_sim_time="true")
    focus, transforms = graph.collect(msg.Focus, "focus"), graph.collect(TFMessage, "/tf")
    graph.wait_for(lambda: graph.node.count_publishers("/focus"))
    graph.icu("play", KEPT / "lobby_v1", "--loop", "--rate", 3)

    def second_lap():
        stamps = [each.header.stamp.sec for each in focus]
        starts = (i for i in range(1, len(stamps)) if stamps[i] < stamps[i - 1])
        return {(each.target, each.kind) for each in focus[next(starts, len(focus)) :]}

    graph.wait_for(lambda: {("visitor", "endogenous"), ("", "commanded")} <= second_lap())
    assert {each.child_frame_id for message in transforms for each in message.transforms} == {
        "base_link"
    }
    assert graph.node.count_publishers("/joint_states") == 0
    assert graph.node.count_publishers("/focus") == 1
    recorder.stop()
    assert read_all(tmp_path / "lap")["/focus"]
    assert read_all(tmp_path / "lap_2")["/focus"], "each lap of the clock is a bag of its own"


def test_neither_a_bag_nor_the_simulator_joins_a_real_head_unless_told_to(graph):
    graph.node.create_publisher(JointState, "/elsewhere/joint_states", 1)
    play = "play", KEPT / "lobby_v1", "--rate", 20
    for command, way_round in ((play, "--force"), (("launch", "sim"), "force:=true")):
        code, output = ended(graph, graph.icu(*command))
        assert (code, "real head" in output, way_round in output) == (1, True, True)
    assert ended(graph, graph.icu(*play, "--force", "--topics", "people"))[0] == 0
