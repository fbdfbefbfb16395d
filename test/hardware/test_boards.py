"""An Arduino with Firmata and a Pololu Maestro, through the real libraries on pseudo-terminals."""

from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise
from operator import eq
from random import Random

import pytest
from support.boards import ArduinoEmulator, Board, MaestroEmulator
from support.buses_bench import DT, Bench, pan_tilt

from icu_gaze.core.errors import InputError
from icu_gaze.hardware.buses import firmata as firmata_bus
from icu_gaze.hardware.buses.bus import BusStartingError
from icu_gaze.hardware.buses.firmata_client import FirmataClient
from icu_gaze.hardware.servo_file import Wiring

BOARDS = {"firmata": ArduinoEmulator, "maestro": MaestroEmulator}
PAN, TILT, PARK = 3, 5, 1214
STRIDE = 2.0 * DT * 636.6  # microseconds in a step, at the servos' speed
GRAIN = {"firmata": 10.4, "maestro": 1}  # microseconds between two pulses that the board can send
both = pytest.mark.parametrize("kind", BOARDS)


@pytest.fixture
def rig(tmp_path, monkeypatch):
    """Gives a board, and a function that starts a driver on it."""
    monkeypatch.setattr(firmata_bus, "BOOTLOADER", 0.2)
    monkeypatch.setattr(firmata_bus, "REPEAT", 0.2)

    def make(kind, emulator=None, ids=(PAN, TILT), timeout=5, balanced=True):
        board = stack.enter_context((emulator or BOARDS[kind])(tmp_path / "tty"))
        calibration = pan_tilt(Wiring(kind, str(board.port), timeout=timeout), ids)
        calibration.joints["neck_pan"] = replace(calibration.joints["neck_pan"], park=PARK)
        tilt = calibration.joints["neck_tilt"]
        calibration.joints["neck_tilt"] = replace(tilt, balanced=balanced)

        def start(ready=True):
            bench = Bench(calibration)
            stack.callback(bench.driver.close, release=False)
            bench.wait(lambda: not ready or is_on(bench))
            return bench

        return board, start

    with ExitStack() as stack:
        yield make


def is_on(bench):
    return all(axis.goal is not None for axis in bench.driver.axes.values())


def arrive(bench, board, pan, output=PAN):
    bench.reach(pan, 0.0, within=0.001)
    goal = bench.driver.axes["neck_pan"].goal
    within = bench.driver.axes["neck_pan"].bus.step / 2 + 0.875
    bench.wait(lambda: abs(board.pulses.get(output, 0) - goal) < within)


def largest_step(pulses):
    return max(abs(b - a) for a, b in pairwise(pulses))


@both
def test_a_servo_starts_at_its_park_keeps_its_range_and_parks(rig, kind):
    board, start = rig(kind)
    bench = start()
    arrive(bench, board, 0.5)
    servo = bench.driver.axes["neck_pan"].servo
    assert board.pulses[PAN] == pytest.approx(servo.centre + 0.5 * 636.6, abs=GRAIN[kind] / 2 + 1)
    bench.send(9.0, 0.0)
    bench.run(1)
    bench.driver.park(bench.t, 1)
    bench.until(bench.driver.is_parked)
    bench.driver.close(release=True)
    bench.driver.step = lambda t: None
    bench.wait(lambda: not board.pulses)
    pulses = board.history[PAN]
    assert pulses[0] == PARK
    assert pulses[-1] == pytest.approx(PARK, abs=1)
    assert abs(pulses[1] - PARK) <= GRAIN[kind] + 1
    assert 1981 - GRAIN[kind] < max(pulses) <= servo.range[1]
    assert largest_step(pulses) <= STRIDE + GRAIN[kind]
    assert set(board.history) == {PAN, TILT}
    assert not getattr(board, "stuck_high", None)


@both
def test_a_driver_that_was_killed_resumes_where_the_servos_are(rig, kind):
    board, start = rig(kind)
    arrive(bench := start(), board, 0.5)
    bench.driver.close(release=False)
    bench = start()
    assert bench.positions["neck_pan"] == pytest.approx(0.5, abs=GRAIN[kind] / 2 / 636.6 + 0.002)
    arrive(bench, board, 0.0)
    assert largest_step(board.history[PAN]) <= STRIDE + GRAIN[kind]
    assert getattr(board, "resets", 1) == 1


@both
def test_a_board_is_unplugged_and_plugged_in_again_without_a_jump(rig, kind):
    board, start = rig(kind)
    arrive(bench := start(), board, 0.5)
    board.unplug()
    bench.wait(lambda: "unplugged" in bench.trouble)
    bench.wait(lambda: "is it plugged in?" in bench.trouble)
    board.plug_in()
    bench.wait(lambda: is_on(bench))
    arrive(bench, board, -0.2)
    assert not bench.trouble
    assert largest_step(board.history[PAN]) <= STRIDE + GRAIN[kind]


@pytest.mark.parametrize(
    ("kind", "fault", "words"),
    [("firmata", "reset", "their own supply"), ("maestro", "fail", "turned itself off")],
)
def test_servos_come_back_after_their_board_lets_them_go(rig, kind, fault, words):
    board, start = rig(kind)
    arrive(bench := start(), board, 0.5)
    getattr(board, fault)()
    bench.wait(lambda: words in bench.trouble)
    bench.wait(lambda: is_on(bench))
    arrive(bench, board, 0.3)
    assert largest_step(board.history[PAN]) <= STRIDE + GRAIN[kind]


@pytest.mark.parametrize(("kind", "fault"), [("firmata", "reset"), ("maestro", "fail")])
def test_a_head_that_may_have_fallen_is_not_flung_back_up(rig, kind, fault):
    board, start = rig(kind, balanced=False)
    arrive(bench := start(), board, 0.5)
    getattr(board, fault)()
    bench.wait(lambda: "may have fallen" in bench.trouble)
    bench.run(5)
    bench.wait(lambda: PAN in board.pulses)
    assert TILT not in board.pulses
    bench.driver.close(release=True)
    start()
    bench.driver.step = lambda t: None
    bench.wait(lambda: TILT in board.pulses)


def test_an_uno_r4_gets_the_same_pulses_as_an_uno(rig):
    board, start = rig("firmata", partial(ArduinoEmulator, r4=True))
    arrive(start(), board, 0.5)
    assert board.history[PAN][0] == PARK
    assert max(board.history[PAN]) < 1800


@pytest.mark.parametrize("kept", [0, 1], ids=["all let go", "one left powered"])
def test_a_full_arduino_drives_all_its_servos_in_a_second_run(rig, kept):
    board, _ = rig("firmata")
    pins, clock = range(2, 14), Bench(pan_tilt(Wiring("firmata", "")))
    clock.driver.step = lambda t: None
    for pulse in (1214, 1472):
        bus = firmata_bus.FirmataBus(Wiring("firmata", str(board.port)))
        clock.wait(partial(opens, bus))
        for pin in pins:
            bus.hold(pin, pulse)
        clock.wait(partial(eq, board.pulses, dict.fromkeys(pins, pulse)))
        with pytest.raises(InputError, match="one too many"):
            bus.hold(14, pulse)
        for pin in pins[kept:]:
            bus.release(pin)
        clock.wait(lambda: 2 in board.pulses if kept else not board.pulses)
        bus.close()
    assert board.resets == 1


def opens(bus):
    with suppress(BusStartingError):
        return bus.open() is None


@both
def test_a_board_that_falls_silent_is_named(rig, kind):
    board, start = rig(kind, timeout=0.3)
    bench = start()
    board.answers = False
    bench.wait(lambda: "stopped answering" in bench.trouble)
    board.answers = True
    bench.wait(lambda: is_on(bench))


class Chatterbox(Board):
    """Someone's own sketch, heard at the wrong baud rate."""

    random = Random(0)

    def tick(self):
        self.send(*self.random.randbytes(20))


@pytest.mark.parametrize(
    ("kind", "emulator", "cure"),
    [
        ("firmata", Board, "upload StandardFirmata"),
        ("firmata", Chatterbox, "upload StandardFirmata"),
        ("firmata", MaestroEmulator, "check the port"),
        ("maestro", Board, "USB Dual Port"),
        ("maestro", ArduinoEmulator, "no Maestro answers"),
    ],
)
def test_the_wrong_board_gets_a_cause_and_a_cure(rig, monkeypatch, kind, emulator, cure):
    monkeypatch.setattr(firmata_bus, "START_UP", 0.5)
    board, start = rig(kind, emulator, timeout=0.05)
    bench = start(ready=False)
    bench.wait(lambda: cure in bench.trouble)
    assert not board.history


@both
def test_a_port_that_is_in_use_or_is_a_file_is_named(rig, kind, tmp_path):
    _, start = rig(kind)
    start()
    second = start(ready=False)
    second.wait(lambda: "is in use" in second.trouble)
    (file := tmp_path / "notes").write_text("mine")
    bench = Bench(pan_tilt(Wiring(kind, str(file))))
    bench.step()
    assert "is no serial port" in bench.trouble
    assert file.read_text() == "mine"


@pytest.mark.parametrize(
    ("kind", "wrong", "words"), [("firmata", 1, "has 2 to 19"), ("maestro", 6, "Maestro lacks")]
)
def test_an_output_that_the_board_lacks_leaves_the_others_working(rig, kind, wrong, words):
    board, start = rig(kind, ids=(PAN, wrong), timeout=0.5)
    bench = start(ready=False)
    bench.wait(lambda: words in bench.trouble)
    bench.run(5)
    bench.wait(lambda: board.pulses == {PAN: PARK})


def test_a_pin_above_15_is_driven_too(rig):
    board, start = rig("firmata", ids=(18, TILT))
    arrive(start(), board, 0.5, output=18)
    assert set(board.history) == {18, TILT}
    assert board.history[18][0] == PARK


def test_noise_never_breaks_the_client():
    client, random = FirmataClient(), Random(0)
    for _ in range(3000):
        client.receive(bytes(random.choices([0xF0, 0xF7, 0x79, 0x6E, 0x6C, 0xE3, 0x7F, 4], k=5)))
    client.receive(bytes([0xF7, 0xF0, 0x6E, 9, 4, 0x5C, 0x0B, 0xF7]))
    assert client.pulses[9] == 1500
