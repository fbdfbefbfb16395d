import shutil
from pathlib import Path
from random import Random

import pytest
import yaml
from mcap.records import Channel, ChunkIndex
from support.bags import KEPT, read_all

from icu_gaze.cli.main import main
from icu_gaze.core.errors import InputError
from icu_gaze.recording.bags.definitions import definition
from icu_gaze.recording.bags.reader import Bag
from icu_gaze.recording.bags.storage import summary
from icu_gaze.recording.bags.write_queue import WriteQueue
from icu_gaze.recording.bags.writer import BagWriter, Topic, read_metadata

FLAG = Topic("/flag", "std_msgs/msg/Bool", definition("std_msgs/msg/Bool"))
TRUE = b"\x00\x01\x00\x00\x01"


def test_a_bag_is_never_overwritten(tmp_path):
    BagWriter(tmp_path / "bag").close()
    with pytest.raises(InputError, match="never overwritten"):
        BagWriter(tmp_path / "bag")


def test_a_bag_describes_its_topics_as_humbles_rosbag2_reads_them(tmp_path):
    """Humble takes the QoS as one string, in which each policy is rmw's number."""
    (bag := tmp_path / "bag").mkdir()
    shutil.copy(next((KEPT / "lobby_v1").glob("*.mcap")), bag)  # its policies have names
    assert main(["repair", str(bag)]) == 0
    about = read_metadata(bag)
    topics = (each["topic_metadata"] for each in about["topics_with_message_count"])
    offered = {each["name"]: each["offered_qos_profiles"] for each in topics}
    (latched,) = yaml.safe_load(offered["/robot_description"])
    policies = [latched[name] for name in ("history", "reliability", "durability", "liveliness")]
    assert (about["version"], policies) == (8, [1, 1, 1, 1])
    assert yaml.safe_load(offered["/focus"])[0]["durability"] == 2
    channels = (each for each in summary(next(bag.glob("*.mcap"))) if isinstance(each, Channel))
    assert {each.topic: each.metadata["offered_qos_profiles"] for each in channels} == offered
    assert read_all(bag).keys() == read_all(KEPT / "lobby_v1").keys()


def test_what_does_not_fit_in_the_queue_is_dropped(tmp_path):
    spool = WriteQueue(tmp_path / "bag", queue_bytes=100, reserve_bytes=0)
    assert not spool.put(FLAG, 1, TRUE + bytes(100))
    assert spool.put(FLAG, 2, TRUE)
    spool.close()
    assert [message.data for _, message in read_all(tmp_path / "bag")["/flag"]] == [True]


def test_it_stops_before_the_disk_is_full_and_leaves_a_whole_bag(tmp_path):
    spool = WriteQueue(tmp_path / "bag", 1e6, reserve_bytes=2 * shutil.disk_usage(tmp_path).total)
    spool.put(FLAG, 1, TRUE)
    spool.close()
    assert "MB left" in spool.stopped
    assert not spool.put(FLAG, 2, TRUE)
    assert read_all(tmp_path / "bag") == {}


@pytest.mark.parametrize("seed", range(4))
def test_wherever_a_file_is_torn_repair_saves_the_start_and_keeps_the_original(tmp_path, seed):
    bag, whole = tmp_path / "bag", KEPT / "lobby_v1"
    data = next(whole.glob("*.mcap")).read_bytes()
    torn = data[: Random(seed).randrange(len(data) // 3, len(data))]
    bag.mkdir()
    (bag / "bag_0.mcap").write_bytes(torn)
    assert main(["repair", str(bag)]) == 0
    saved, everything = ([t for t, _ in read_all(each)["/people"]] for each in (bag, whole))
    assert saved == everything[: len(saved)]
    assert main(["repair", str(bag)]) == 0
    assert [path.read_bytes() for path in bag.glob("damaged*/*")] == [torn]


def test_a_file_beyond_repair_is_left_as_it_is(tmp_path, capsys):
    (tmp_path / "bag_0.mcap").write_bytes(b"rubbish")
    assert main(["repair", str(tmp_path)]) == 1
    assert "not one message can be read" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["bag_0.mcap"]


@pytest.mark.parametrize("chunks", [[(0, 1), (2, 3)], [(2, 3), (0, 1)], [(1, 0), (3, 2)]])
def test_messages_are_read_in_order_of_time_however_they_were_written(tmp_path, chunks):
    topic = Topic("/gesture", "std_msgs/msg/String", "string data")
    writer = BagWriter(tmp_path / "bag")
    for chunk in chunks:
        for second in chunk:
            writer.write(topic, (1 + second) * 10**9, b"\0\1\0\0\2\0\0\0%d\0" % second)
        writer.flush()
    writer.close()
    with Bag(tmp_path / "bag") as bag:
        assert [bag.decode(each).data for each in bag.records(["gesture"])] == [*"0123"]


def test_a_bag_that_is_being_recorded_is_not_repaired(tmp_path, capsys):
    writer = BagWriter(tmp_path / "bag")
    writer.write(FLAG, 1, TRUE)
    writer.flush()
    assert main(["repair", str(tmp_path / "bag")]) == 1
    assert "still being recorded" in capsys.readouterr().err
    assert writer.close() == len(read_all(tmp_path / "bag")["/flag"])


def test_damage_in_mid_file_costs_only_its_chunk_and_is_owned_up_to(tmp_path, capsys):
    bag = shutil.copytree(KEPT / "lobby_v1", tmp_path / "bag")
    with next(bag.glob("*.mcap")).open("r+b") as file:
        chunks = [each for each in summary(Path(file.name)) if isinstance(each, ChunkIndex)]
        file.seek(chunks[len(chunks) // 2].chunk_start_offset + 20)
        file.write(bytes(200))
    assert main(["repair", str(bag)]) == 0
    assert "Damage cost 0." in capsys.readouterr().out
    saved, whole = ([t for t, _ in read_all(each)["/people"]] for each in (bag, KEPT / "lobby_v1"))
    assert (saved[0], saved[-1]) == (whole[0], whole[-1])
    assert 0 < len(whole) - len(saved) < 20


@pytest.mark.parametrize("lone", [False, True])
def test_a_cut_bag_points_to_repair_which_says_how_much_is_missing(tmp_path, capsys, lone):
    bag = shutil.copytree(KEPT / "lobby_v1", tmp_path / "bag")
    file = next(bag.glob("*.mcap"))
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    bag = file.rename(tmp_path / "lone.mcap") if lone else bag
    assert main(["replay", str(bag), "--out", str(tmp_path / "run")]) == 1
    assert f"icu repair {bag}" in capsys.readouterr().err
    assert main(["repair", str(bag)]) == 0
    saved, whole = (sum(map(len, read_all(each).values())) for each in (bag, KEPT / "lobby_v1"))
    told = (
        "nothing tells how much" if lone else f"{whole - saved} of the {whole} that were recorded"
    )
    assert told in capsys.readouterr().out
