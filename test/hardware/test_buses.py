"""The real rustypot and Adafruit libraries, against emulated servos and an emulated chip."""

import fcntl
import subprocess
import sys
import termios
from dataclasses import replace
from itertools import pairwise
from types import SimpleNamespace

import pytest
from serial.tools import list_ports
from support.buses import TABLES, SerialEmulator, need_rustypot
from support.buses_bench import DT, Bench, pan_tilt
from support.buses_i2c import Pca9685Emulator

from icu_gaze.core.errors import InputError
from icu_gaze.hardware.axis import SafetyParams
from icu_gaze.hardware.buses import serial_bus, usb_latency
from icu_gaze.hardware.buses.opening import make_bus
from icu_gaze.hardware.servo_file import Wiring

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
    assert (pan["goal"], pan["torque"], tilt["torque"]) == (middle, 0, 1)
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


@pytest.mark.parametrize("port", ["COM10", "com12", r"\\.\COM10"])
def test_a_windows_port_from_com10_up_is_opened(monkeypatch, port):
    need_rustypot()
    bus, opened = make_bus(Wiring("feetech_sts", port)), []
    listed = [SimpleNamespace(device=name) for name in ("COM10", "COM12")]
    monkeypatch.setattr(list_ports, "comports", lambda: listed)
    monkeypatch.setattr(bus, "_make", lambda name, *_: opened.append(name))
    monkeypatch.setattr(serial_bus, "sys", SimpleNamespace(platform="win32"), raising=False)
    bus.open()
    assert opened == [port]
    listed.clear()
    with pytest.raises(InputError, match="is it plugged in"):
        bus.open()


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


@pytest.mark.parametrize(
    ("kind", "registers", "acceleration"),
    [
        ("dynamixel_x", {"acceleration": 4, "velocity": 200}, 1.5),
        ("dynamixel_x", {"drive_mode": 4, "acceleration": 250, "velocity": 500}, 1.6),
        ("dynamixel_mx", {"acceleration": 10}, 1.5),
        ("feetech_sts", {"acceleration": 10, "factory_acceleration": 50}, 1.52),
        ("feetech_sts", {"factory_acceleration": 50}, 7.6),
    ],
)
def test_a_servo_that_limits_its_acceleration_is_jammed_only_when_it_is_held(
    serial, kind, registers, acceleration
):
    bus, bench = serial(kind)
    pan = bus.servos[1]
    for name, value in registers.items():
        pan[name] = value
    pan.acceleration = acceleration / Wiring(kind, "").kind.unit
    bench.driver.configure(SafetyParams(soft_time=0.1))
    bench.reach(0.4, 0.0)
    assert bench.driver.axes["neck_pan"].status.acceleration == pytest.approx(acceleration, 0.01)
    for goal, passed in ((-0.7, lambda at: at < 0), (0.7, lambda at: at > 0.1)):
        bench.send(goal, 0.0)  # the second turns it round at full speed
        bench.until(lambda passed=passed: bench.trouble or passed(bench.positions["neck_pan"]))
        assert not bench.trouble
    pan.blocked = True
    bench.until(lambda: "is jammed" in bench.trouble, seconds=0.3)


@pytest.mark.parametrize(
    ("kind", "bit", "fault"),
    [
        ("feetech_sts", 0x02, "an encoder fault"),
        ("feetech_sts", 0x04, "overheating"),
        ("feetech_sts", 0x08, "overcurrent"),
        ("dynamixel_mx", 0x02 | 0x08, ""),
    ],
)
def test_each_maker_s_alarm_bits_are_read_its_own_way(serial, kind, bit, fault):
    bus, bench = serial(kind)
    bench.run(0.1)
    bus.servos[1].alarm = bit  # and it stays on, as when its own protection is switched off
    bench.run(0.4)
    assert bench.driver.axes["neck_pan"].status.fault == fault
    assert bus.servos[1]["torque"] == (not fault)


def test_a_servo_with_a_broken_encoder_is_never_turned_on(serial):
    bus, bench = serial("feetech_sts")
    bus.servos[1].alarm = 0x02
    bench.until(lambda: "an encoder fault, so it stays off" in bench.trouble, seconds=1)
    assert not bus.servos[1].goals


@pytest.mark.parametrize(("obeys", "latency"), [(True, 0.001), (False, 0.016)])
def test_an_ftdi_adapter_is_put_in_low_latency_mode(serial, tmp_path, monkeypatch, obeys, latency):
    bus, bench = serial("dynamixel_x")
    timer = tmp_path / bus.port.resolve().name / "device/latency_timer"
    timer.parent.mkdir(parents=True)
    timer.write_text("16\n")
    ioctl = fcntl.ioctl

    def ftdi(descriptor, request, *settings):
        if request == termios.TIOCGSERIAL and obeys:
            settings[0][4] = 0x40  # a flag that only root may change
        elif request == termios.TIOCSSERIAL and settings[0][4] == 0x2040:
            timer.write_text("1\n")
        else:
            ioctl(descriptor, request, *settings)

    monkeypatch.setattr(fcntl, "ioctl", ftdi)
    monkeypatch.setattr(usb_latency, "TTYS", tmp_path)
    bench.run(0.05)
    assert bench.driver.axes["neck_pan"].status.latency == latency
    assert not bench.trouble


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
    bench.until(lambda: chip.pulse(1) and "may have fallen" in bench.trouble)
    assert chip.pulse(2) is None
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
