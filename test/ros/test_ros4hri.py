"""Other people's ROS4HRI recordings, and ours as theirs."""

import math
from collections import Counter

import pytest
from hri_msgs.msg import IdsList, NormalizedRegionOfInterest2D
from icu_head.msg import Focus
from sensor_msgs.msg import CameraInfo, JointState
from support.bags import rows
from tf2_msgs.msg import TFMessage

from icu_gaze.cli.main import main
from icu_gaze.core.geometry import X_AXIS, Z_AXIS, Quat, Vec3
from icu_gaze.head.profile import load_head
from icu_gaze.messages.codec import read

HEAD = load_head("bit")
BAGS = {
    "1p_AA_dis_1": {"rorql"},
    "1p_AA_eng_1": {"rorql"},
    "2p_AA_FV_dis_1": {"eloek", "ghfbv"},
    "2p_AA_FV_eng_1": {"eloek", "ghfbv"},
}


@pytest.mark.parametrize("name", BAGS)
def test_a_replay_attends_to_each_person_of_a_third_party_bag(data, tmp_path, name):
    assert main(["replay", str(data / "ros4hri_bags" / name), "--out", str(tmp_path)]) == 0
    targets = Counter(row["target"] for row in rows(tmp_path / "focus.csv"))
    assert targets.keys() - {""} == BAGS[name]


def test_the_live_head_looks_at_both_people_of_a_played_bag(graph, data):
    graph.launch("sim", "ros4hri:=read", "use_sim_time:=true")
    focus, joints = graph.collect(Focus, "focus", 1), graph.collect(JointState, "joint_states", 1)
    graph.wait_for(lambda: graph.node.count_subscribers("/clock") >= 7, "the nodes")
    graph.icu("play", data / "ros4hri_bags" / "2p_AA_FV_eng_1", "--loop", "--force")
    met = {}

    def has_met_both():
        if focus and joints and focus[-1].is_person:
            gaze = HEAD.gaze(dict(zip(joints[-1].name, joints[-1].position, strict=True)))
            position = read(focus[-1].position, Vec3)
            if gaze.direction.angle_to(position - gaze.origin) < math.radians(3):
                met[focus[-1].target] = position
        return met.keys() >= BAGS["2p_AA_FV_eng_1"]

    graph.wait_for(has_met_both, "a look at each")
    assert met["eloek"].y > 0 > met["ghfbv"].y  # as the bag's own person frames have it


def test_our_people_are_published_as_faces(graph, tmp_path):
    scenario = "{duration: 600, people: [{id: 1 a, position: [1.5, 0, 1.4], looking: [[0, 600]]}]}"
    (tmp_path / "one.yaml").write_text(scenario)
    graph.start_node("simulator", scenario=tmp_path / "one.yaml", patience=0)
    graph.start_node("hri_bridge", direction="write")
    tracked, tf = graph.collect(IdsList, "/humans/faces/tracked"), graph.collect(TFMessage, "/tf")

    def frames():
        return {each.child_frame_id: each for message in tf[-10:] for each in message.transforms}

    graph.wait_for(lambda: tracked and tracked[-1].ids and "gaze_p1x20a" in frames())
    assert tracked[-1].ids == ["p1x20a"]
    face, gaze = (frames()[f"{kind}_p1x20a"].transform for kind in ("face", "gaze"))
    assert read(face.translation, Vec3).distance(Vec3(1.5, 0, 1.4)) < 0.05
    turned = read(face.rotation, Quat)
    assert turned.rotate(X_AXIS).x < -0.95
    assert (turned @ read(gaze.rotation, Quat)).rotate(Z_AXIS).x < -0.95

    regions = graph.collect(NormalizedRegionOfInterest2D, "/humans/faces/p1x20a/roi")
    graph.wait_for(lambda: regions, "a region")
    assert regions[-1].xmin < 0.5 < regions[-1].xmax < regions[-1].xmin + 0.1
    lens = CameraInfo(
        width=800, height=400, k=[600.0, 0.0, 200.0, 0.0, 600.0, 200.0, 0.0, 0.0, 1.0]
    )
    driver = graph.publisher(CameraInfo, "camera_info")
    graph.repeat(0.1, lambda: driver.publish(lens))
    graph.wait_for(lambda: regions[-1].xmax < 0.4, "a region by the calibration")
    box = regions[-1].xmin, regions[-1].ymin, regions[-1].xmax, regions[-1].ymax
    assert box == pytest.approx((0.21, 0.44, 0.29, 0.62), abs=0.05)
