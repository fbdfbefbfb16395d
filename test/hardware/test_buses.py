"""The real rustypot and Adafruit libraries, against emulated servos and an emulated chip."""

import subprocess
import sys
from dataclasses import replace
from itertools import pairwise

import pytest
from support.buses import TABLES, SerialEmulator
from support.buses_bench import DT, Bench, pan_tilt
from support.buses_i2c import Pca9685Emulator

from icu_gaze.core.errors import InputError
from icu_gaze.hardware.buses import make_bus
from icu_gaze.hardware.calibration import Wiring

PATIENT = 5.0  # seconds; a loaded machine must not look like a missing servo


@pytest.fixture
def serial(tmp_path):
    made = []

    def make(kind, timeout=PATIENT, taken_for=None):
        steps = TABLES[kind].steps
        bus = SerialEmulator(tmp_path / "tty", kind, {1: steps * 9 // 16, 2: steps // 2})
        wiring = Wiring(taken_for or kind, str(bus.port), timeout=timeout)
        made.append((bus, Bench(pan_tilt(wiring), bus.advance)))
        return made[-1]

    yield make
    for bus, bench in made:
        bench.driver.close(release=False)
        bus.unplug()
        assert not any(servo.wrote_eeprom for servo in bus.servos.values())


def largest_step(values):
    return max(abs(b - a) for a, b in pairwise(values))


@pytest.mark.parametrize("kind", TABLES)
def test_a_servo_starts_where_it_is_moves_outlives_an_alarm_and_parks(serial, kind):
    bus, bench = serial(kind)
    pan, tilt = bus.servos.values()
    start, middle, unit = pan.position, tilt.position, Wiring(kind, "").kind.unit
    bench.reach(-0.3, 0.2)
    assert pan.goals[0] == start
    assert (pan.position - middle) * unit == pytest.approx(-0.3, abs=0.03)
    assert (tilt.position - middle) * unit == pytest.approx(-0.2, abs=0.03)

    pan.raise_alarm(0x20)
    bench.until(lambda: "neck_pan (id 1" in bench.trouble and "overload" in bench.trouble)
    bench.run(0.1)
    assert not pan["torque"]
    if kind != "dynamixel_x":  # which needs a reboot
        pan.alarm = 0
    bench.reach(0.1, 0.2)

    bench.driver.park(bench.t, 0.3)
    bench.until(bench.driver.is_parked)
    bench.driver.close(release=True)
    bus.unplug()
    assert (pan["goal"], pan["torque"], tilt["torque"]) == (middle, 0, 0)
    assert largest_step(pan.goals) <= 2.0 * DT / unit + 1


@pytest.mark.parametrize("kind", ["dynamixel_x", "feetech_scs"])
def test_a_missing_servo_or_adapter_is_named_and_taken_up_again(serial, kind):
    bus, bench = serial(kind, timeout=0.1)
    bench.reach(0.2, 0.0)
    bus.servos[2].answers = False
    bench.until(lambda: "neck_tilt (id 2" in bench.trouble and [*bench.positions] == ["neck_pan"])
    assert "does not answer" in bench.trouble
    bus.servos[2].answers = True
    bench.reach(0.2, 0.1)
    bus.unplug()
    bench.until(lambda: "is it plugged in?" in bench.trouble)
    assert not bench.positions
    bus.plug_in()
    bench.reach(0.0, 0.0)


def test_nothing_is_written_to_a_servo_of_another_family_or_in_wheel_mode(serial):
    bus, bench = serial("feetech_sts", taken_for="dynamixel_ax")
    bench.until(lambda: bench.trouble.count("which is no dynamixel_ax") == 2)
    bench.driver.close(release=True)
    bus.servos[1]["mode"] = 1
    bench = Bench(pan_tilt(Wiring("feetech_sts", str(bus.port), timeout=PATIENT)))
    bench.until(lambda: "is not in plain position mode" in bench.trouble)
    bench.driver.close(release=True)
    bus.unplug()
    assert not bus.servos[1].written


def test_two_drivers_cannot_share_a_port(serial):
    bus, bench = serial("dynamixel_x")
    bench.step()
    second = Bench(pan_tilt(Wiring("dynamixel_x", str(bus.port))))
    second.step()
    assert "is it in use?" in second.trouble


def test_an_x_servo_that_was_turned_past_its_zero_while_off_is_read_within_one_turn(serial):
    bus, bench = serial("dynamixel_x")
    bus.servos[1].position = 2100 - 4096
    bench.until(lambda: bus.servos[1].goals)
    assert bus.servos[1].goals[0] == 2100


@pytest.fixture
def chip(tmp_path, monkeypatch):
    return Pca9685Emulator(tmp_path, monkeypatch)


def pwm_bench(chip, **changes):
    return Bench(pan_tilt(replace(Wiring("pca9685", str(chip.port)), **changes)))


def test_pwm_servos_are_estimated_and_never_jump_across_restarts(chip):
    bench = pwm_bench(chip)
    bench.reach(0.5, -0.3, within=0.001)
    assert not bench.driver.measured()
    assert chip.pulse(1) == pytest.approx(1500 + 0.5 * 636.6, abs=3)
    naps = chip.naps
    # Killed, then ended with the servos let go, then started at another frequency.
    for release, frequency, pan in ((False, 50, -0.5), (True, 50, 0.4), (False, 100, 0.0)):
        before = bench.positions
        bench.driver.close(release=release)
        assert (chip.pulse(1) is None) == release
        assert chip.naps == naps
        bench = pwm_bench(chip, frequency=frequency)
        bench.run(0.5)
        assert bench.positions == pytest.approx(before, abs=0.005)
        bench.reach(pan, 0.0)
    assert chip.history[1][0] == pytest.approx(1500, abs=3)
    assert largest_step(chip.history[1]) <= 2.0 * DT * 636.6 + 5
    assert not chip.history[0]


def test_pwm_keeps_its_range_despite_rounding_and_outlives_a_power_cut(chip):
    bench = pwm_bench(chip)
    for pan in (9.0, -9.0):
        bench.run(0.3)
        bench.send(pan, 0.0)
        bench.run(2)
    assert 991 <= min(chip.history[1]) < 997 < 2003 < max(chip.history[1]) <= 2009
    chip.answers = False
    bench.until(lambda: "no PCA9685 answers" in bench.trouble)
    chip.answers = True
    bench.reach(0.3, 0.0)
    chip.power_up()
    bench.until(lambda: "lost power" in bench.trouble)
    bench.until(lambda: chip.pulse(1))
    assert largest_step(chip.history[1]) <= 2.0 * DT * 636.6 + 5
    bench.driver.close(release=True)


def test_two_programs_cannot_drive_one_chip(chip):
    hold = "import fcntl, sys; f = open(sys.argv[1], 'r+'); fcntl.lockf(f, 2, 1, 0x40); input('.')"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-S", "-c", hold, chip.port], **pipes) as other:
        other.stdout.read(1)
        bench = pwm_bench(chip)
        bench.step()
        other.communicate(b"\n")
    assert "another program drives" in bench.trouble


@pytest.mark.parametrize(
    ("kind", "module", "cure"),
    [
        ("feetech_sts", "rustypot", 'pip install "rustypot'),
        ("pca9685", "adafruit_pca9685", "pip install adafruit-circuitpython-pca9685"),
    ],
)
def test_a_missing_library_is_named_with_its_cure(monkeypatch, kind, module, cure):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError, match=cure):
        make_bus(Wiring(kind, "i2c-1"))


def test_an_x_servo_that_counts_turns_is_left_alone_and_a_voltage_shutdown_ends(serial):
    bus, bench = serial("dynamixel_x")
    bench.until(lambda: all(servo["torque"] for servo in bus.servos.values()))
    bus.servos[1].raise_alarm(0x01)
    bench.until(lambda: bus.servos[1]["torque"])
    bench.driver.close(release=True)
    bus.servos[1]["mode"] = 5
    bench = Bench(pan_tilt(Wiring("dynamixel_x", str(bus.port), timeout=PATIENT)))
    bench.until(lambda: "is not in plain position mode" in bench.trouble)
    assert not bus.servos[1]["torque"]
    bench.driver.close(release=True)
