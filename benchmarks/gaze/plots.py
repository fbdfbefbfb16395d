"""The pictures in docs/how-it-works/figures.md."""

import numpy as np
from matplotlib.figure import Figure

from icu_gaze.expression.gaze.saccade import human_duration, human_peak_speed

from .measures import STEP_AT, WALK_FROM

OURS, FOLLOWER, TRUTH = "#0f7f78", "#d9730d", "#444444"


def _panels(path, draw_left, draw_right):
    figure = Figure(figsize=(9, 3), layout="constrained")
    for axes, draw in zip(figure.subplots(1, 2), (draw_left, draw_right), strict=True):
        draw(axes)
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False, fontsize=8)
    figure.savefig(path, dpi=90, metadata={"Software": None})


def _yaws(axes, ours, follower, start, zero, length):
    t = ours.after(start, "t") - zero
    axes.plot(t, ours.after(start, "target_yaw"), color=TRUTH, lw=1, ls=":", label="target")
    axes.plot(t, follower.after(start, "gaze_yaw"), color=FOLLOWER, label="follower")
    axes.plot(t, ours.after(start, "gaze_yaw"), color=OURS, label="our gaze")
    axes.plot(t, ours.after(start, "head_yaw"), color=OURS, lw=1, ls="--", label="our head")
    axes.set(xlim=(start - zero, length), xlabel="time (s)", ylabel="yaw (°)")


def step_and_walk(path, steps, walks):
    """`steps` and `walks` each hold our trace and the follower's."""

    def step(axes):
        _yaws(axes, *steps, STEP_AT - 0.2, STEP_AT, 2)
        axes.set_title("A 30° step")

    def walk(axes):
        _yaws(axes, *walks, WALK_FROM, WALK_FROM, 7)
        axes.set_title("Someone walking to and fro")

    _panels(path, step, walk)


def main_sequence(path, saccades):
    """`saccades` maps degrees to a duration and a peak speed."""
    fine = np.linspace(1, 21, 80)

    def panel(column, fit, scale, label):
        def draw(axes):
            axes.plot(fine, [scale * fit(a) for a in fine], color=TRUTH, lw=1, label="human fit")
            ours = [scale * figures[column] for figures in saccades.values()]
            axes.plot(list(saccades), ours, "o", color=OURS, label="ours")
            axes.set(xlabel="saccade (°)", ylabel=label, ylim=(0, None))

        return draw

    durations = panel(0, human_duration, 1000, "duration (ms)")
    _panels(path, durations, panel(1, human_peak_speed, 1, "peak speed (°/s)"))
