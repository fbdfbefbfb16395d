"""Runs one trial of a study: launches it, logs what happens in it, and ends it."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any, get_args

from diagnostic_msgs.msg import DiagnosticArray
from icu_head import msg
from rcl_interfaces.msg import ParameterEvent
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from std_msgs.msg import String

from icu_gaze.core.errors import InputError
from icu_gaze.core.health import PLUGIN_FAULTS, read_key_values
from icu_gaze.experiments.trials.records import Attempt
from icu_gaze.ros.runtime.launch_protocol import TAGGED
from icu_gaze.ros.tools.launch.processes import LineKind
from icu_gaze.ros.tools.launch.xml_files import Launched
from icu_gaze.ros.tools.probe import DISCOVERY, tool_node

POLL = 0.05  # seconds
REACTION_TIME = 2.0  # seconds in which the head reacts to the end of a task
BYSTANDERS = ("view", "recorder", "narrator")
"""The nodes whose parameters are no part of a condition."""
Line = tuple[str, str]
"""One of the launch's: its `LineKind`, and its words."""


def run_trial(
    attempt: Attempt, arguments: Mapping[str, str], nodes: list[Launched], ended: Callable[[], str]
) -> str:
    """Returns the outcome. `ended` gives one when the experimenter has ended the trial."""
    command = [sys.executable, "-m", "icu_gaze.cli", "launch", attempt.trial.launch]
    command += [f"{name}:={value}" for name, value in arguments.items()]
    namespace = next(node.namespace for node in nodes if node.executable == "recorder")
    outcome, lines = "launch_failed", SimpleQueue[Line]()
    with (
        tool_node("_icu_study", namespace) as node,
        (attempt.folder / "output.txt").open("x", encoding="utf-8", buffering=1) as output,
        subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            env={**os.environ, TAGGED: "1"},
        ) as launch,
    ):
        reader = Thread(target=_copy, args=(launch.stdout, output, lines), daemon=True)
        reader.start()
        watch = _TrialWatch(node, attempt, nodes)
        try:
            outcome = watch.follow(launch, lines, ended)
        finally:
            seconds = watch.close()
            launch.send_signal(signal.SIGTERM)
            launch.wait()
            reader.join(1)
            attempt.end(outcome, seconds)
    if outcome == "plugin_failed":
        raise InputError(f"a plugin failed, so the trial does not count: {watch.fault}")
    if outcome == "launch_failed":
        last = (attempt.folder / "output.txt").read_text(encoding="utf-8").splitlines()[-1:]
        raise InputError(f"the launch ended: {''.join(last).removeprefix('icu launch: ')}")
    return outcome


def _copy(source: IO[str], output: IO[str], lines: SimpleQueue[Line]) -> None:
    for tagged in source:
        kind, _, line = tagged.partition("\t")
        if kind not in get_args(LineKind):  # such as the error with which it ends
            kind, line = "output", tagged
        lines.put((kind, line.rstrip()))
        with suppress(OSError, ValueError):  # a full disk must not stall the launch
            output.write(line)


class _TrialWatch:
    def __init__(self, node: Any, attempt: Attempt, nodes: list[Launched]) -> None:
        self._attempt, self._outcome = attempt, ""
        self._launched: float | None = None
        self._start: float | None = None
        self._end: float | None = None
        self._gaze: tuple[str, str, str] | None = None
        self._has_warned = False
        self.fault = ""
        """How a plugin failed, if one did."""
        self._nodes = {f"{each.namespace}/{each.name}": each.executable for each in nodes}
        self._executor = SingleThreadedExecutor(context=node.context)
        self._executor.add_node(node)
        node.create_subscription(msg.Focus, "focus", self._look, 100)
        node.create_subscription(msg.TaskProgress, "task_progress", self._act, 100)
        node.create_subscription(ParameterEvent, "/parameter_events", self._change, 100)
        node.create_subscription(DiagnosticArray, "/diagnostics", self._check_health, 100)
        node.create_subscription(msg.PuzzleState, "puzzle/state", self._play, 10)
        node.create_subscription(String, "trial/end", lambda m: self._finish(m.data or "done"), 10)

    def follow(
        self, launch: subprocess.Popen[str], lines: SimpleQueue[Line], ended: Callable[[], str]
    ) -> str:
        while self._end is None or time.monotonic() < self._end + REACTION_TIME:
            self._executor.spin_once(timeout_sec=POLL)
            while not lines.empty():
                self._hear(*lines.get())
            if self._launched is not None and time.monotonic() >= self._launched + DISCOVERY:
                self._begin()  # though the head says nothing
            has_ended = launch.poll() is not None  # asked first: Ctrl-C reaches it and us at once
            if (asked := ended()) == "interrupted" or (asked and self._start is not None):
                return self._outcome or asked
            if self.fault:
                return "plugin_failed"
            if has_ended:
                return self._outcome or "launch_failed"
            if 0 < self._attempt.trial.duration <= self._elapsed():
                return self._outcome or "time_up"
        return self._outcome

    def close(self) -> float:
        """Returns how long the trial lasted."""
        self._executor.shutdown()
        return self._elapsed()

    def _elapsed(self) -> float:
        return 0.0 if self._start is None else (self._end or time.monotonic()) - self._start

    def _begin(self) -> bool:
        """Returns whether it has begun. Our node may hear the others only seconds after launch."""
        if self._start is None and self._launched is not None:
            self._start = time.monotonic()
            self._attempt.log(0.0, "start")
            print("  It has begun. Enter ends it, and Ctrl-C leaves it for later.", flush=True)
        return self._start is not None

    def _hear(self, kind: str, line: str) -> None:
        if kind == "started":
            self._launched = time.monotonic()
        if kind == "restarted":
            self._log("restart", detail=line)
        if kind in ("notice", "restarted"):
            print(f"  {line}", flush=True)

    def _check_health(self, report: DiagnosticArray) -> None:
        for status in (each for each in report.status if f"/{each.name}" in self._nodes):
            figures, problems = read_key_values(status.values)
            if PLUGIN_FAULTS in figures:  # the condition is no longer the one that was planned
                words = (each.words for each in problems if each.code == "plugin_failed")
                self.fault = next(words, self.fault or "output.txt says how")
            for problem in problems:
                if problem.code == "recording_stopped" and not self._has_warned:
                    self._has_warned = True
                    print(f"  [{status.name}] {problem}", flush=True)

    def _log(self, event: str, **cells: str) -> None:
        if self._begin() and self._end is None:
            self._attempt.log(self._elapsed(), event, **cells)

    def _finish(self, outcome: str) -> None:
        if self._begin() and self._end is None:
            self._outcome, self._end = outcome, time.monotonic()

    def _play(self, state: Any) -> None:
        if state.outcome:
            self._finish(state.outcome)

    def _look(self, focus: Any) -> None:
        gaze = focus.target, focus.cause, focus.expression
        if gaze != self._gaze and self._begin():
            self._gaze = gaze
            self._log("gaze", target=focus.target, detail=f"{focus.cause} {focus.expression}")

    def _act(self, act: Any) -> None:
        if act.done:
            words = filter(None, (act.cause, act.verdict, f"progress={act.progress:.3g}"))
            self._log("act", user=act.user, target=act.object, detail=" ".join(words))

    def _change(self, event: ParameterEvent) -> None:
        if event.node in self._nodes and self._end is None:
            for each in map(Parameter.from_parameter_msg, event.changed_parameters):
                if self._nodes[event.node] not in BYSTANDERS:
                    self._attempt.note_change(each.name, each.value)
                self._log("parameter", detail=f"{event.node} {each.name}={each.value}")
