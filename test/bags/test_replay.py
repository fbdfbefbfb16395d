import shutil
import sqlite3

import cv2
import matplotlib.cbook
import pytest
import yaml
from head.robots import waisted_profile
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin
from std_msgs.msg import Bool, String
from support.bags import KEPT, agreement, rows, write_foreign

from icu_gaze.cli.main import main
from icu_gaze.core.events import Events
from icu_gaze.core.geometry import Z_AXIS, Pose, Quat, Vec3
from icu_gaze.core.people import People, Person
from icu_gaze.head.profile import load_head
from icu_gaze.recording.bags.reader import Bag
from icu_gaze.recording.replay.steps import recorded_steps
from icu_gaze.ros.runtime.images import image_message
from icu_gaze.ros.runtime.joints import joint_state_message
from icu_gaze.ros.runtime.messages import to_message

BAGS = sorted(path for path in KEPT.iterdir() if (path / "metadata.yaml").exists())
LOBBY = KEPT / "lobby_v1"


def replay(bag, out, *options):
    assert main(["replay", str(bag), "--out", str(out), *map(str, options)]) == 0
    return rows(out / "focus.csv")


def refusal(capsys, *arguments):
    assert main(list(map(str, arguments))) == 1
    return capsys.readouterr().err.splitlines()[-1]


def visit(start=1000.0, steps=40, space=""):
    for step in range(steps):
        t = start + step / 10
        people = People(t, "base_link", (Person("guest", Vec3(1.5, 0.4, 1.6), looking=True),))
        yield f"{space}/people", t + 0.05, to_message(people)
        if step == 20:
            yield f"{space}/robot_speaking", t + 0.06, Bool(data=True)


@pytest.mark.parametrize("bag", BAGS, ids=lambda path: path.name)
def test_a_kept_bag_behaves_as_its_reference(bag, request):
    update = ["--update"] if request.config.getoption("update_references") else []
    assert main(["replay", str(bag), "--check", f"{bag}.reference", *update]) == 0


def test_two_replays_give_identical_files(tmp_path):
    for name in "ab":
        replay(LOBBY, tmp_path / name)
    files = [{p.name: p.read_bytes() for p in (tmp_path / name).iterdir()} for name in "ab"]
    assert files[0] == files[1]
    assert "commanded" in {row["kind"] for row in rows(tmp_path / "a" / "focus.csv")}


def test_a_check_says_where_other_parameters_first_make_a_difference(tmp_path, capsys):
    replay(LOBBY, tmp_path / "before")
    line = refusal(capsys, "replay", LOBBY, "--check", tmp_path / "before", "--params", "paper")
    assert "differs from" in line
    assert " s, " in line
    assert "and was" in line
    assert "--update writes one" in refusal(capsys, "replay", LOBBY, "--check", tmp_path / "none")


def test_the_saved_state_is_what_makes_a_replay_from_mid_run_agree(tmp_path):
    replay(LOBBY, tmp_path / "afresh", "--seed", 0)
    assert agreement(LOBBY, tmp_path / "afresh") < 0.95


def test_a_recorded_turn_of_the_waist_is_not_taken_for_one_of_the_base(tmp_path):
    head, base = (
        load_head(waisted_profile(tmp_path)),
        Pose(Vec3(1.0, 2.0, 0.0), Quat.about(Z_AXIS, 1)),
    )
    body = base @ head.robot.pose(head.mount_link, {"waist": 0.4}) @ head.face_at_rest
    messages = [
        ("/joint_states", 1.0, joint_state_message(1.0, {"waist": 0.4})),
        ("/events", 1.1, to_message(Events(1.1, "odom", body, body))),
    ]
    with Bag(write_foreign(tmp_path / "bag", messages)) as bag:
        (step,) = recorded_steps(bag, head)
    assert step.base.position == pytest.approx(base.position)
    assert step.base.orientation == pytest.approx(base.orientation)


def as_humble(bag):
    """Its sqlite3 bags hold no definitions, and older metadata."""
    with sqlite3.connect(next(bag.glob("*.db3"))) as database:
        database.execute("DROP TABLE message_definitions")
        database.execute("ALTER TABLE topics DROP COLUMN type_description_hash")
        database.execute("UPDATE schema SET schema_version = 3, ros_distro = 'humble'")
    metadata = yaml.safe_load((bag / "metadata.yaml").read_text())
    information = metadata["rosbag2_bagfile_information"]
    information["version"] = 5
    for topic in information["topics_with_message_count"]:
        del topic["topic_metadata"]["type_description_hash"]
    (bag / "metadata.yaml").write_text(yaml.safe_dump(metadata))
    return bag


def split(folder):
    """As `--max-bag-duration` leaves it."""
    messages = list(visit())
    first, second = (
        write_foreign(folder / "a", messages[:25]),
        write_foreign(folder / "b", messages[25:]),
    )
    shutil.move(second / "b.db3", first)
    ours, other = (yaml.safe_load((each / "metadata.yaml").read_text()) for each in (first, second))
    information, more = ours["rosbag2_bagfile_information"], other["rosbag2_bagfile_information"]
    information["relative_file_paths"] += more["relative_file_paths"]
    information["files"] += more["files"]
    information["duration"]["nanoseconds"] = 3_900_000_000
    information["message_count"] += more["message_count"]
    information["topics_with_message_count"][0]["message_count"] += more["message_count"]
    (first / "metadata.yaml").write_text(yaml.safe_dump(ours))
    return first


FOREIGN = {
    "sqlite3": lambda at: write_foreign(at / "bag", visit()),
    "mcap": lambda at: write_foreign(at / "bag", visit(), storage_plugin=StoragePlugin.MCAP),
    "humble": lambda at: as_humble(write_foreign(at / "bag", visit(), version=8)),
    "split": split,
    "namespaced": lambda at: write_foreign(at / "bag", visit(space="/robot")),
    **{
        f"compressed by {mode.name}": lambda at, mode=mode: write_foreign(
            at / "bag", visit(), (mode, CompressionFormat.ZSTD)
        )
        for mode in (CompressionMode.FILE, CompressionMode.MESSAGE)
    },
}


@pytest.mark.parametrize("kind", FOREIGN)
def test_the_inputs_of_another_recorders_bag_are_replayed(tmp_path, kind):
    focus = replay(FOREIGN[kind](tmp_path), tmp_path / "run")
    assert len(focus) == 40
    assert (focus[-1]["target"], focus[-1]["reason"]) == ("guest", "talking to the partner")


def test_a_bag_without_what_is_needed_lists_what_it_holds_and_a_remap_mends_it(tmp_path, capsys):
    messages = ((topic.replace("people", "humans"), *rest) for topic, *rest in visit())
    bag = write_foreign(tmp_path / "bag", messages)
    line = refusal(capsys, "replay", bag, "--out", tmp_path / "run")
    assert "/humans (icu_head/msg/People), /robot_speaking (std_msgs/msg/Bool)" in line
    assert replay(bag, tmp_path / "run", "--remap", "/humans:=people")[-1]["target"] == "guest"


def test_a_person_with_a_nan_is_held_where_they_were(tmp_path, caplog):
    messages = list(visit())
    messages[5][2].people[0].position.x = float("nan")
    steps = replay(write_foreign(tmp_path / "bag", messages), tmp_path / "run")
    assert (len(steps), steps[5]["target"]) == (40, "guest")
    assert "dropped 1 bad messages" in caplog.text


def test_images_go_through_perception(tmp_path):
    portrait = cv2.imread(
        str(matplotlib.cbook.get_sample_data("grace_hopper.jpg", asfileobj=False))
    )
    pixels = cv2.cvtColor(cv2.resize(portrait, (256, 300)), cv2.COLOR_BGR2RGB)
    times = (1000 + step / 10 for step in range(25))
    bag = write_foreign(
        tmp_path / "bag", (("/cam/rgb", t, image_message(pixels, t, "cam")) for t in times)
    )
    assert (
        replay(bag, tmp_path / "run", "--remap", "/cam/rgb:=image_raw")[-1]["target"] == "person_1"
    )


@pytest.mark.parametrize("damage", ["absent", "empty", "nested", "killed", "torn"])
def test_what_is_not_a_whole_bag_gets_one_clear_line(tmp_path, capsys, damage):
    bag = tmp_path / "bag"
    if damage == "empty":
        bag.mkdir()
    elif damage == "nested":
        shutil.copytree(LOBBY, bag / "inner")
    elif damage != "absent":
        shutil.copytree(LOBBY, bag)
        file = next(bag.glob("*.mcap"))
        file.write_bytes(file.read_bytes()[:50_000])
    if damage == "killed":
        (bag / "metadata.yaml").unlink()
    reasons = {
        "absent": "no such bag",
        "empty": "no metadata",
        "nested": "inner is",
        "killed": "icu repair",
        "torn": "cannot read",
    }
    assert reasons[damage] in refusal(capsys, "replay", bag, "--out", tmp_path / "run")


def test_other_types_under_our_names_are_passed_over(tmp_path, caplog):
    strangers = [(f"/{n}", 1000.0, String(data="hello")) for n in ("speech", "objects", "events")]
    bag = write_foreign(tmp_path / "bag", [*strangers, *visit()])
    assert len(replay(bag, tmp_path / "run")) == 40
    assert "passing over /speech, which is no icu_head/msg/Speech" in caplog.text


def test_a_parameter_file_applies_whatever_namespace_it_was_dumped_from(tmp_path, capsys):
    section = "/{}/selective_attention: {{ros__parameters: {{conversation.gaze_level: low}}}}\n"
    for name, spaces in {"any": ["**"], "one": ["two"], "both": ["one", "two"]}.items():
        (tmp_path / f"{name}.yaml").write_text("".join(map(section.format, spaces)))
    runs = [replay(LOBBY, tmp_path / n, "--params", tmp_path / f"{n}.yaml") for n in ("any", "one")]
    assert runs[0] == runs[1] != replay(LOBBY, tmp_path / "plain")
    both = "--params", tmp_path / "both.yaml"
    assert "several robots" in refusal(capsys, "replay", LOBBY, "--out", tmp_path / "x", *both)
