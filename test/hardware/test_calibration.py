"""The servo file, and `icu calibrate` as someone at the terminal meets it."""

import random
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest
from support.boards import ArduinoEmulator, Board, MaestroEmulator
from support.buses import SerialEmulator, need_rustypot
from support.buses_bench import Bench, head_named
from support.buses_i2c import Pca9685Emulator

from icu_gaze.cli.main import main
from icu_gaze.config.resources import share
from icu_gaze.config.yaml_text import parse_yaml
from icu_gaze.core.errors import InputError
from icu_gaze.hardware.buses import firmata as firmata_bus
from icu_gaze.hardware.buses.opening import make_bus
from icu_gaze.hardware.calibration import dialogue as calibration_dialogue
from icu_gaze.hardware.calibration import posing
from icu_gaze.hardware.calibration.measuring import poses_of
from icu_gaze.hardware.driver import Driver
from icu_gaze.hardware.kinds import KINDS
from icu_gaze.hardware.servo_file import (
    Calibration,
    Servo,
    Wiring,
    load_calibration,
    parse_calibration,
)
from icu_gaze.head.profile import load_head

EXAMPLE = (share() / "config/servos/example.yaml").read_text()


def test_the_example_drives_its_head_however_it_was_saved(tmp_path):
    need_rustypot()
    example = load_calibration("example")
    Driver(head_named("bit_shared_eyes"), example)
    typed = EXAMPLE.replace("1000000", "1e6").replace("id: 3", "id: 3.0").replace("\n", "\r\n")
    for encoding in ("utf-8-sig", "utf-16"):
        (tmp_path / "servos.yaml").write_bytes(typed.encode(encoding))
        assert load_calibration(tmp_path / "servos.yaml") == example


def test_the_file_in_the_manual_loads():
    page = (Path(__file__).parents[2] / "docs/servos.md").read_text()
    assert parse_calibration(parse_yaml(page.split("```yaml")[1].split("```")[0])).joints


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("version: 1", "version: 2\nmotors: 3", "version must be 1, not 2"),
        ("feetech_sts", "sts", "buses.neck: type must be dynamixel_x or"),
        ("centre: 2048", "center: 2048", "nearest valid name is 'centre'"),
        ("centre: 2048", "centre: 3300", "neck_pan.centre must be a number from 900 to 3200"),
        ("centre: 2048", "centre: .nan", "neck_pan.centre must be a number"),
        ("[1150, 1860]", "[1150, 2860]", "left_lid.range must be a stretch within 500 to 2500"),
        ("park: 2400", "park: 2500", "neck_tilt.park must be a number from 1550 to 2420"),
        ("direction: -1", "direction: 0", "direction must be 1 or -1"),
        (", speed: 3.14}", "}", "neck_pan.speed is missing"),
        ("id: 3", "id: 2", "'neck_tilt' and 'neck_roll' are both id 2"),
        ("id: 3", "id: 254", "id must be a number from 0 to 253"),
        ("id: 3", "id: 2.5", "id must be a whole number"),
        ("bus: face", "bus: eyes", "bus must be neck or face"),
        ("/dev/i2c-9", "1", "must be like /dev/i2c-1"),
    ],
)
def test_a_mistake_in_the_file_is_named(old, new, reason):
    with pytest.raises(InputError, match=reason):
        parse_calibration(parse_yaml(EXAMPLE.replace(old, new)))


def test_what_is_written_reads_back_the_same():
    chance = random.Random(1)
    for name, kind in [*KINDS.items()] * 5:
        low, centre, high = sorted(chance.sample(range(*kind.ends), 3))
        extras = chance.choice((1.0, 0.37)), chance.choice((0.0, -1e-5)), chance.choice((None, low))
        servo = Servo("on", 0, centre, chance.choice((1, -1)), (low, high), 1.5, *extras)
        calibration = Calibration({"on": Wiring(name, "/dev/i2c-9")}, {"1": servo})
        assert parse_calibration(parse_yaml(calibration.text())) == calibration
        assert servo.position(servo.angle(low, kind), kind) == pytest.approx(low)


@pytest.fixture
def calibrate(tmp_path, monkeypatch):
    """Each answer is text, a function that moves something before Enter, or an exception."""

    def run(answers, *arguments):
        waiting = list(answers)

        def answer(question):
            print(question)
            given = waiting.pop(0) if waiting else EOFError()
            if isinstance(given, BaseException):
                raise given
            return given if isinstance(given, str) else given() or ""

        monkeypatch.setattr("builtins.input", answer)
        code = main(["calibrate", "--out", str(tmp_path / "servos.yaml"), *arguments])
        assert not waiting
        return code

    return run


def by_hand(servo, *positions):
    return [lambda at=at: setattr(servo, "position", at) for at in positions]


def test_a_neck_is_calibrated_by_hand_across_an_interruption(calibrate, tmp_path, capsys):
    bus = SerialEmulator(tmp_path / "tty", "feetech_sts", {1: 0, 2: 0})
    pan, tilt = bus.servos.values()
    pan["torque"] = 1
    file, head = tmp_path / "servos.yaml", ("--head", "bit_pan_tilt")
    mine = f"# mine\nbuses: {{neck: {{type: feetech_sts, port: {bus.port}, timeout: 5}}}}\n"
    file.write_text(mine)
    first = ["", "", "", *by_hand(pan, 2000, 1300, 2700), "", "fast", "2,5"]
    assert calibrate([*first, "", "", KeyboardInterrupt()], *head) == 130
    assert [*load_calibration(file).joints] == ["neck_pan"]

    taken, past_zero = ["", "1"], ["", "", *by_hand(tilt, 100, 500, 3900)]
    good = ["", "", *by_hand(tilt, 2100, 1700, 2500), "", ""]
    assert calibrate([*taken, *past_zero, *good], *head) == 0
    said = capsys.readouterr().out
    for words in ("will go limp", "already moves neck_pan", "refit the horn", "servos.head.yaml"):
        assert words in said
    assert (tmp_path / "servos.yaml.1.bak").read_text() == mine
    calibration = load_calibration(file)
    assert calibration.joints["neck_pan"] == Servo("neck", 1, 2000, -1, (1323, 2677), 2.5)
    narrowed = load_head(tmp_path / "servos.head.yaml").joints["neck_pan"]
    assert (narrowed.upper, narrowed.velocity) == (pytest.approx(1.04, abs=0.01), 2.5)

    # Left and up are where the hand showed them to be.
    bench = Bench(calibration, bus.advance)
    bench.reach(0.3, -0.3)
    assert (pan.position, tilt.position) == pytest.approx((1804, 1904), abs=15)
    bench.driver.close(release=True)
    bus.unplug()
    assert not pan.wrote_eeprom


def test_a_new_serial_bus_is_scanned_and_a_wrong_port_asked_again(
    calibrate, tmp_path, capsys, monkeypatch
):
    monkeypatch.setattr(
        calibration_dialogue, "make_bus", lambda wiring: make_bus(replace(wiring, timeout=5))
    )
    # With every id in use, the scan waits for none.
    bus = SerialEmulator(tmp_path / "tty", "dynamixel_x", dict.fromkeys(range(253), 2048))
    port = str(bus.port)
    assert calibrate(["dynamixel", "dynamixel_x", port + "9", "", "dynamixel_x", port, "1e6"]) == 1
    bus.unplug()
    said = capsys.readouterr().out
    assert "is it plugged in?" in said
    assert "Found the ids" in said


def test_a_lid_on_pwm_is_calibrated_by_nudges(calibrate, tmp_path, monkeypatch, capsys):
    chip = Pca9685Emulator(tmp_path, monkeypatch)
    monkeypatch.setattr(posing, "PACE", 0)
    bus = ["", "pca9685", str(chip.port), "0x40"]
    poses = ["++", "+99", "", "-20", "-20", "", "+5", ""]
    joints = "--joint", "left_lid", "--joint", "left_brow"
    assert calibrate([*bus, "4", "4 4", "4 -", *poses, "none"], *joints) == 0
    calibration = load_calibration(tmp_path / "servos.yaml")
    lid = calibration.joints["left_lid"]
    assert (lid.id, lid.centre, lid.direction, lid.range) == (4, 1520, -1, (1120, 1570))
    assert calibration.reach("left_lid")[1] == pytest.approx(1.75, abs=1e-3)
    assert max(abs(b - a) for a, b in pairwise(chip.history[4])) < 15
    assert chip.pulse(4) is None
    assert load_head(tmp_path / "servos.head.yaml").lids[0].high == pytest.approx(-0.219, abs=0.01)
    assert "Still to do: neck_pan" in capsys.readouterr().out


def test_a_pwm_servo_that_holds_the_head_up_is_not_let_go(calibrate, tmp_path, monkeypatch):
    chip = Pca9685Emulator(tmp_path, monkeypatch)
    monkeypatch.setattr(posing, "PACE", 0)
    answers = ["pca9685", str(chip.port), "0x40", "4", "", "", "+20", "", "-20", "", "", ""]
    assert calibrate(answers, "--head", "bit_pan_tilt", "--joint", "neck_tilt") == 0
    assert chip.pulse(4) == pytest.approx(1500, abs=3)


def test_an_arduino_is_calibrated_after_a_wrong_port_and_a_wrong_board(
    calibrate, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(posing, "PACE", 0)
    monkeypatch.setattr(firmata_bus, "BOOTLOADER", 0.2)
    monkeypatch.setattr(firmata_bus, "START_UP", 2)
    joint = "--head", "bit_pan_tilt", "--joint", "neck_pan"
    poses = ["-20", "", "+20", "", "-20", "", "", ""]
    with ArduinoEmulator(tmp_path / "uno") as board, Board(tmp_path / "blank") as blank:
        wrong = ["firmata", str(tmp_path / "none"), "firmata", str(blank.port)]
        assert calibrate([*wrong, "firmata", str(board.port), "1", "", "", "", *poses], *joint) == 0
        said = capsys.readouterr().out
        for words in ("is it plugged in?", "upload StandardFirmata", "has 2 to 19", "Its pin [2]"):
            assert words in said
        calibration = load_calibration(tmp_path / "servos.yaml")
        assert calibration.buses == {"firmata": Wiring("firmata", str(board.port), 57600)}
        assert calibration.joints["neck_pan"].range == (1100, 1500)

        # Done again, it begins where it was left, and not at 1500.
        assert calibrate(["", "", "", *poses], *joint) == 0
    assert max(abs(b - a) for a, b in pairwise(board.history[2])) <= 11  # a degree


def test_a_range_ends_where_a_maestros_own_limit_does(calibrate, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(posing, "PACE", 0)
    poses = ["", "+20", "+20", "+20", "", "-20", "", "", ""]
    with MaestroEmulator(tmp_path / "tty") as board:
        answers = ["maestro", str(board.port), "", "", *poses]
        assert calibrate(answers, "--joint", "neck_pan") == 0
    assert "The board goes no further" in capsys.readouterr().out
    assert load_calibration(tmp_path / "servos.yaml").joints["neck_pan"].range == (1300, 2000)


def test_a_file_that_cannot_be_continued_is_left_alone(calibrate, tmp_path, capsys):
    file = tmp_path / "servos.yaml"
    for text, reason in (("my: notes\n", "unknown key 'my'"), (EXAMPLE, "which this head lacks")):
        file.write_text(text)
        assert calibrate([], "--head", "bit_pan_tilt") == 1
        assert reason in capsys.readouterr().err
        assert file.read_text() == text
    assert calibrate([], "--out", str(file / "below")) == 1
    assert "cannot write" in capsys.readouterr().err


def test_level_is_the_joints_zero_wherever_it_rests(tmp_path):
    profile = f"""
    version: 1
    urdf: {share()}/urdf/bit.urdf.xacro
    gaze_links: [left_eye, right_eye]
    forward: +x
    neck: [neck_pan, neck_tilt, neck_roll]
    joints: {{neck_tilt: {{rest: 0.25}}, neck_pan: {{lower: 0.2, upper: 0.8}}}}
    """
    (tmp_path / "head.yaml").write_text(profile)
    tilt, pan = (poses_of(load_head(tmp_path / "head.yaml"), f"neck_{j}") for j in ("tilt", "pan"))
    assert (tilt.angle, "level" in tilt.centre) == (0, True)
    assert (pan.angle, "29°" in pan.centre) == (pytest.approx(0.5), True)


def test_an_eye_kits_lids_start_from_their_twins(tmp_path, monkeypatch):
    monkeypatch.setattr(posing, "PACE", 0)
    monkeypatch.chdir(tmp_path)
    assert main(["head", "new", "eyes", "--out", "head.yaml", "--camera-left", "0"]) == 0
    asked, by_nudges = [], ["", "+20", "+15", "", "-20", "-15", ""]
    lid = ["", "+20", "+15", "", "-5", "-4", ""]
    nudges = iter([*by_nudges * 2, *lid, "+2", *[""] * 9])
    with ArduinoEmulator(tmp_path / "tty") as board:

        def answer(question):
            asked.append(question)
            if "Nudge" in question:
                return next(nudges)
            if "move toward" in question:
                return "no" if "left_lower_lid's" in question else ""
            return "firmata" if "type" in question else str(board.port) * ("port" in question)

        monkeypatch.setattr("builtins.input", answer)
        assert main(["calibrate", "--head", "head.yaml", "--out", "servos.yaml"]) == 0
    ranges = {name: each.range for name, each in load_calibration("servos.yaml").joints.items()}
    assert ranges["left_upper_lid"] == (1410, 1850)
    assert ranges["right_upper_lid"] == (1170, 1610), "its mirror image, about its own centre"
    assert ranges["left_lower_lid"] == ranges["right_lower_lid"] == (1312, 1548)
    assert len(asked) == 39  # of which one is the nudge of that centre
