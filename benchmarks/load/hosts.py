"""Perception on a second host, with and without a clock that is off; and two robots on one.

The hosts are network namespaces, so this part needs root, `ip` and `faketime`.
"""

import json
import math
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager

from icu_head.msg import Focus
from sensor_msgs.msg import JointState

from benchmarks.attention.runs import HEAD, table
from benchmarks.load.rig import DOMAIN, ICU, QUIET, Probe, running
from icu_gaze.core.geometry import Vec3
from icu_gaze.messages.codec import read

SECONDS = 30
# Each namespace has only its end of the pair. Shared memory would go round it, so it is off.
APART = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET", "FASTDDS_BUILTIN_TRANSPORTS": "UDPv4"}


def watch(spaces):
    """For each robot: its steps a second, the share on a person, and the gaze's median miss."""
    with Probe() as probe:
        heard = {
            space: (
                probe.collect(Focus, f"{space}/focus"),
                probe.collect(JointState, f"{space}/joint_states"),
            )
            for space in spaces
        }
        probe.wait_for(lambda: all(f and j and f[-1][1].is_person for f, j in heard.values()))
        probe.spin(5)
        for focus, _ in heard.values():
            focus.clear()
        probe.spin(SECONDS)
    return [_figures(*each) for each in heard.values()]


def _figures(focus, joints):
    misses, states = [], iter(joints)
    at, state = next(states)
    for t, each in focus:
        while at < t:
            at, state = next(states, (math.inf, state))
        if each.is_person and not (each.aversion_yaw or each.aversion_pitch):
            gaze = HEAD.gaze(dict(zip(state.name, state.position, strict=True)))
            misses.append(gaze.direction.angle_to(read(each.position, Vec3) - gaze.origin))
    return (
        f"{len(focus) / SECONDS:.0f}",
        f"{sum(each.is_person for _, each in focus) / len(focus):.0%}",
        len({each.target for _, each in focus if each.is_person}),
        f"{math.degrees(sorted(misses)[len(misses) // 2]):.1f}°",
    )


@contextmanager
def two_hosts():
    """The words that run a command on each."""
    names = [f"icu{os.getpid()}{side}" for side in "ab"]

    def ip(words):
        subprocess.run(["ip", *words.split()], check=True)

    with ExitStack() as stack:
        for name in names:
            ip(f"netns add {name}")
            stack.callback(ip, f"netns delete {name}")
        ip(f"link add wire netns {names[0]} type veth peer name wire netns {names[1]}")
        for number, name in enumerate(names, 1):
            for words in (f"address add 10.77.0.{number}/24 dev wire", "link set wire up"):
                ip(f"-n {name} {words}")
            ip(f"-n {name} link set lo up")
            ip(f"-n {name} route add default dev wire")
        yield [("ip", "netns", "exec", name) for name in names]


def apart(video, offset):
    """The camera turns with the head, so its poses must cross over, and meet the right images."""
    with two_hosts() as (robot, seer), ExitStack() as stack:
        stack.enter_context(
            running(*robot, *ICU, "launch", "sim", "scenario:=none", *QUIET, **APART)
        )
        for node, flags in [("camera", f"-p source:={video} -p mount:=head"), ("perception", "")]:
            command = sys.executable, "-m", "icu_gaze.ros.nodes", node, "--ros-args", *flags.split()
            clock = ("faketime", "-m", "--exclude-monotonic", "-f", f"{offset:+}") if offset else ()
            stack.enter_context(running(*seer, *clock, *command, **APART))
        watcher = [*robot, sys.executable, "-m", __name__]
        env = {**os.environ, **APART, "ROS_DOMAIN_ID": str(DOMAIN)}
        return json.loads(
            subprocess.run(watcher, env=env, check=True, stdout=subprocess.PIPE).stdout
        )


def side_by_side():
    with ExitStack() as stack:
        for name in ("one", "two"):
            own = f"namespace:={name}", f"frame_prefix:={name}/"
            stack.enter_context(running(*ICU, "launch", "sim", *own, *QUIET))
        return watch(["/one", "/two"])


def main(args):
    rows = []
    if os.geteuid() == 0 and shutil.which("ip") and shutil.which("faketime"):
        for offset in (0, 2, -2):
            clock = f"its clock {offset:+} s off" if offset else "the same clock"
            rows.append((f"Perception on another host, {clock}", *apart(args.video, offset)))
    else:
        print("Leaving out the second host, which needs root, ip and faketime.")
    rows += [(f"Robot {n} of 2, in the lobby", *each) for n, each in enumerate(side_by_side(), 1)]
    header = "Set-up", "Steps a second", "On a person", "People met", "The gaze misses by, median"
    table("Hosts and robots", header, rows)


if __name__ == "__main__":
    print(json.dumps(watch([""])[0]))
