"""Past each stated limit comes a refusal that names it."""

import struct
import sys
import zlib

import pytest

from icu_gaze.audio.sources import read_channels
from icu_gaze.config.object_files import load_objects
from icu_gaze.config.yaml_files import read_yaml
from icu_gaze.config.yaml_text import parse_yaml
from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import Pose
from icu_gaze.core.transforms import Transforms
from icu_gaze.head.urdf import Robot
from icu_gaze.perception.networks import versions
from icu_gaze.perception.video.encodings import decode_compressed
from icu_gaze.perception.video.sources import Recording
from icu_gaze.sim.annotations import read_annotations

LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("[" * 100_000, "33 levels of nesting are more than the limit of 32"),
        (LAUGHS, "values are more than the limit of 2,000,000"),
        ("a: &a [*a]", "an anchor contains itself"),
        ("#" * 4_000_001, "larger than the limit of 4 MB"),
        ("when: !!int soon", "not valid YAML"),
    ],
    ids=["deep", "aliases", "circular", "large", "wrong tag"],
)
def test_a_yaml_file_that_cannot_be_meant_is_refused(tmp_path, text, reason):
    (tmp_path / "file.yaml").write_text(text)
    with pytest.raises(InputError, match=reason):
        read_yaml(tmp_path / "file.yaml")


def test_anchors_still_serve_their_purpose():
    assert parse_yaml("a: &a {x: 1}\nb: {<<: *a, y: 2}")["b"] == {"x": 1, "y": 2}


def test_too_many_objects_are_refused(tmp_path):
    lines = (f"- {{id: o{number}, position: [1, 0, 1]}}\n" for number in range(1001))
    (tmp_path / "objects.yaml").write_text("objects:\n" + "".join(lines))
    with pytest.raises(InputError, match="1,001 objects are more than the limit of 1,000"):
        load_objects(tmp_path / "objects.yaml")


def test_a_deeply_nested_urdf_is_refused():
    with pytest.raises(InputError, match="levels of nesting"):
        Robot("<robot>" + "<a>" * 5000 + "</a>" * 5000 + "</robot>")


def png_header(side):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", b"")


def test_a_huge_compressed_image_is_refused_by_its_header():
    with pytest.raises(InputError, match="30000x30000 is empty, or larger than 4096x3072"):
        decode_compressed(png_header(30000))


def test_the_frames_of_passers_by_are_forgotten_and_static_ones_are_not():
    transforms = Transforms()
    transforms.add("base", "camera", Pose())
    for second in range(500):
        transforms.add("camera", f"face_{second}", Pose(), second)
    assert [n for n in range(500) if transforms.connects("base", f"face_{n}")] == [*range(439, 500)]


@pytest.mark.skipif(sys.version_info >= (3, 13), reason="no MediaPipe works on this Python")
@pytest.mark.parametrize(("release", "fault"), [("0.10.9", "too old"), ("0.10.30", "no models")])
def test_a_mediapipe_that_will_not_work_is_refused_with_the_fix(
    tmp_path, monkeypatch, release, fault
):
    (info := tmp_path / f"mediapipe-{release}.dist-info").mkdir()
    (info / "METADATA").write_text(f"Name: mediapipe\nVersion: {release}\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match=f'{release} .*{fault}.*pip install "mediapipe>=0.10.18'):
        versions.require_mediapipe()


@pytest.mark.parametrize("side", [5000, 16000])
def test_a_huge_picture_is_refused_by_its_header_as_a_file_or_in_a_folder(tmp_path, side):
    (tmp_path / "huge.png").write_bytes(png_header(side))
    for source in (tmp_path, tmp_path / "huge.png"):
        with pytest.raises(InputError, match=r"huge\.png: .*larger than 4096x3072"):
            next(iter(Recording(source)))


def test_a_video_that_ends_early_is_owned_up_to_and_whole_ones_are_not(data, tmp_path, caplog):
    (cut := tmp_path / "cut.mkv").write_bytes((data / "video/thanks.mkv").read_bytes()[:60000])
    assert len(list(Recording(data / "video/thanks.mkv"))) > len(list(Recording(cut)))
    assert [message.split(",")[0] for message in caplog.messages] == [f"{cut} ends early"]


def test_a_sound_that_ends_early_is_owned_up_to(hum, caplog):
    read_channels(hum)
    hum.write_bytes(hum.read_bytes()[:8044])
    read_channels(hum)
    assert caplog.messages == [f"{hum} ends early, after 25% of its sound: it is cut short"]


def test_a_table_of_too_many_people_is_refused_as_it_is_read(tmp_path):
    rows = "".join(f"p{n},{n},{n + 1},speaking\n" for n in range(2001))
    (tmp_path / "crowd.csv").write_text(f"person,start,end,behaviour\n{rows}not,a,good,row")
    with pytest.raises(InputError, match="2,001 people are more than the limit"):
        read_annotations(tmp_path / "crowd.csv")
