"""Videos as phones and network cameras make them."""

import struct
from fractions import Fraction
from itertools import islice
from pathlib import Path
from threading import Event

import av
import cv2
import numpy as np
import pytest
from PIL import Image
from support.streams import PASSWORD, mjpeg_camera, rpicam_stream

from icu_gaze.core.errors import InputError
from icu_gaze.core.geometry import OPTICAL
from icu_gaze.perception.video.camera import Camera
from icu_gaze.perception.video.sources import Recording, Webcam


def write_video(path, picture, codec, pixel_aspect=1, frames=3):
    with av.open(str(path), "w") as file:
        stream = file.add_stream(codec, 10)
        stream.height, stream.width = picture.shape[:2]
        stream.codec_context.sample_aspect_ratio = Fraction(pixel_aspect)
        for _ in range(frames):
            file.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        file.mux(stream.encode())
    return path


def test_av1_is_decoded(tmp_path, portrait):
    small = cv2.resize(portrait, (128, 150), interpolation=cv2.INTER_AREA)
    times, images = zip(
        *Recording(write_video(tmp_path / "a.mp4", small, "libsvtav1")).timed(), strict=True
    )
    assert times == pytest.approx([0, 0.1, 0.2])
    assert cv2.absdiff(images[-1], small).mean() < 8


@pytest.mark.parametrize(("width", "name"), [(256, "a.mp4"), (352, "a.mkv"), (576, "a.ts")])
def test_an_anamorphic_video_and_its_calibration_get_square_pixels(
    tmp_path, portrait, caplog, width, name
):
    stored, lens = cv2.resize(portrait, (width, 600)), Camera(512, 600, 500, 500, 240, 310)
    path = write_video(tmp_path / name, stored, "libx264", Fraction(512, width))
    frame = next(Recording(path).frames(lens.resized(width, 600), OPTICAL))
    assert cv2.absdiff(frame.image, portrait).mean() < 8
    assert frame.camera.matrix == pytest.approx(lens.matrix)
    assert caplog.text == ""


def test_a_video_goes_on_past_a_damaged_frame_and_says_so(tmp_path, portrait, caplog):
    path = write_video(tmp_path / "a.mp4", portrait, "libx264", frames=6)
    with av.open(str(path)) as file:
        start = list(file.demux())[3].pos
    data = bytearray(path.read_bytes())
    data[start : start + 4] = b"\x7f" * 4
    path.write_bytes(data)
    assert len(list(Recording(path))) == 5
    assert caplog.messages == [f"{path} is damaged: 1 of its frames could not be decoded"]


def test_a_phones_rotation_tag_is_obeyed(tmp_path, portrait):
    path, sideways = tmp_path / "phone.mp4", np.rot90(portrait)[..., ::-1].copy()
    video = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"mp4v"), 10, sideways.shape[1::-1])
    video.write(sideways)
    video.release()
    data = bytearray(path.read_bytes())
    matrix = 0, 1 << 16, 0, -1 << 16, 0, 0, 0, 0, 1 << 30
    struct.pack_into(">9i", data, data.rindex(b"tkhd") + 44, *matrix)
    path.write_bytes(data)
    recording = Recording(path)
    for _ in range(2):
        (image,) = recording
        assert cv2.absdiff(image, portrait).mean() < 8


def test_frames_have_the_times_of_the_file_unless_a_rate_is_given(tmp_path):
    first, *rest = (Image.new("L", (16, 16), 50 * index) for index in range(5))
    first.save(
        tmp_path / "a.gif", append_images=rest, save_all=True, duration=[40, 40, 200, 500, 40]
    )
    recording = Recording(tmp_path / "a.gif")
    assert [f.stamp for f in recording.frames(1, OPTICAL)] == pytest.approx(
        [0, 0.04, 0.08, 0.28, 0.78]
    )
    assert [f.stamp for f in recording.frames(1, OPTICAL, fps=2)] == [0, 0.5, 1, 1.5, 2]


def test_a_calibration_of_another_shape_is_cut_to_fit_and_named_once(tmp_path, caplog):
    for name in ("0.png", "1.png"):
        cv2.imwrite(str(tmp_path / name), np.zeros((180, 320, 3), np.uint8))
    frames = Recording(tmp_path).frames(Camera.from_fov(640, 480, 1.2), OPTICAL)
    assert {frame.camera for frame in frames} == {Camera.from_fov(320, 180, 1.2)}
    assert caplog.text.count("the calibration is for 640x480 images, not 320x180") == 1


def test_a_stream_is_read_from_its_first_frame_to_its_last(portrait):
    with mjpeg_camera(portrait[..., ::-1], frames=6) as camera:
        images = list(Recording(camera.url))
        with pytest.raises(InputError, match=r"://\*\*\*@127.0.0.1:\d+/video: no video comes"):
            Recording(camera.url.replace(PASSWORD, "wrong"))
    assert len(images) == 6
    assert cv2.absdiff(images[0], portrait).mean() < 3


def test_a_raspberry_pis_stream_can_be_joined_at_any_time(portrait):
    with rpicam_stream(portrait[..., ::-1]) as url:
        images = list(islice(Recording(url), 3))
    assert [cv2.absdiff(image, portrait).mean() < 3 for image in images] == [True] * 3


class Device:
    """A V4L2 capture, which gives the bytes of each JPEG when it is told not to convert them."""

    def __init__(self, formats, images):
        self.formats, self.images, self.asked, self.released = formats, iter(images), {}, Event()

    def set(self, name, value):
        self.asked[name] = value

    def get(self, name):
        wished = self.asked[name].to_bytes(4, "little")
        return int.from_bytes(wished if wished in self.formats else self.formats[0], "little")

    def read(self):
        image = next(self.images, None)
        if isinstance(image, bytes):
            assert self.asked[cv2.CAP_PROP_CONVERT_RGB] == 0
            image = np.frombuffer(image, np.uint8)[None]
        else:
            assert image is None or cv2.CAP_PROP_CONVERT_RGB not in self.asked
        return image is not None, image

    def release(self):
        self.released.set()


@pytest.mark.parametrize("formats", [[b"YUYV", b"MJPG"], [b"YUYV"]])
def test_a_webcam_is_asked_for_mjpg_first_and_read_quietly(monkeypatch, capfd, portrait, formats):
    bgr = portrait[..., ::-1].copy()
    jpeg = cv2.imencode(".jpg", bgr)[1].tobytes()
    padded = jpeg[:-2] + bytes(range(1, 40)) + jpeg[-2:]
    device = Device(formats, [jpeg, jpeg[:900], b"", padded] if b"MJPG" in formats else [bgr, bgr])
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: device)
    webcam = Webcam(Path("/dev/null"), 640, 480, 30)
    assert device.released.wait(10)
    assert cv2.absdiff(webcam.newest(), portrait).mean() < 3
    assert list(device.asked.items())[:5] == [
        (cv2.CAP_PROP_FOURCC, cv2.VideoWriter_fourcc(*"MJPG")),
        (cv2.CAP_PROP_FRAME_WIDTH, 640),
        (cv2.CAP_PROP_FRAME_HEIGHT, 480),
        (cv2.CAP_PROP_FPS, 30),
        (cv2.CAP_PROP_BUFFERSIZE, 2),
    ]
    assert capfd.readouterr().err == ""


def test_a_device_without_images_leads_to_the_raspberry_pis_stream():
    with pytest.raises(InputError, match=r"gives no images: .*Raspberry Pi.*docs/cameras\.md"):
        Webcam(Path("/dev/null"), 640, 480, 30)
