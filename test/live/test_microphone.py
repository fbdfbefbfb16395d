"""The real PortAudio and ALSA, on devices that an ALSA configuration makes."""

import ctypes.util

import pytest

from benchmarks.waiting import until
from icu_gaze.audio import microphone
from icu_gaze.audio.microphone import Microphone

pytestmark = pytest.mark.skipif(
    not ctypes.util.find_library("portaudio"), reason="libportaudio2 is not installed"
)
DEVICES = "pcm.my_USB_mic { type null }\npcm.default { type null }\n"


@pytest.fixture
def alsa(tmp_path, monkeypatch):
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(config := tmp_path / "asound.conf"))
    monkeypatch.setattr(microphone, "RETRY", 0.05)
    config.write_text("")
    return config


@pytest.mark.parametrize("name", ["default", "0", "USB"])
def test_a_microphone_that_is_plugged_in_later_is_found(alsa, name):
    heard = Microphone(name, channels=2)
    until(lambda: heard.problem)
    assert not heard.read()
    alsa.write_text(DEVICES)
    samples, rate = until(heard.read)[0]
    heard.close()
    assert samples.shape == (rate / 50, 2)


def test_a_microphone_that_hangs_is_opened_again(alsa, monkeypatch):
    alsa.write_text(DEVICES)
    heard = Microphone("USB")
    until(heard.read)
    (hung := heard._process).send_signal(19)  # SIGSTOP
    monkeypatch.setattr(microphone, "HUNG_AFTER", 0.1)
    until(lambda: heard.read() is None or hung.returncode)
    monkeypatch.setattr(microphone, "HUNG_AFTER", 100)
    until(lambda: heard.read() and heard._process is not hung)
    heard.close()
    assert heard._process.returncode is not None
