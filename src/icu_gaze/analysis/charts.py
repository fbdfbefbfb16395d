"""The report's charts, as inline SVG."""

import io
import warnings
from collections.abc import Callable, Iterable
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from icu_gaze.recording.runs.reader import Run
from icu_gaze.recording.runs.writer import TERMS

KINDS = {"endogenous": "C0", "exogenous": "C1", "spontaneous": "0.7", "commanded": "C4"}
MOST_TARGETS, MOST_POINTS = 12, 6000
STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "icu",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def _svg(run: Run, panels: int, height: float, draw: Callable[[list[Axes]], None]) -> str:
    with rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser has the fonts
        figure = Figure(figsize=(8, height), layout="constrained")
        axes = list(figure.subplots(panels, sharex=True, squeeze=False)[:, 0])
        draw(axes)
        axes[-1].set(xlabel="seconds", xlim=(0, max(run.duration, 0.1)))
        out = io.StringIO()
        figure.savefig(
            out, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type"))
        )
    return out.getvalue()[out.getvalue().index("<svg") :]


def _legend(axes: Axes, colours: Iterable[tuple[str, str]]) -> None:
    patches = [Patch(color=colour, label=f" {short(name)}") for name, colour in colours]
    axes.legend(handles=patches, ncol=6, loc="lower left", bbox_to_anchor=(0, 1), frameon=False)


def short(name: str, most: int = 24) -> str:
    """As a label, in which `$` begins no formula."""
    return "".join(c if c.isprintable() else "?" for c in name[:most]).replace("$", r"\$")


def draw_timeline(run: Run, axes: Axes) -> None:
    dwells = run.dwells()
    targets = sorted(dwells, key=lambda target: -sum(dwells[target]))[:MOST_TARGETS]
    for row, target in enumerate(targets):
        own = [(first, length) for first, length in run.stretches if first.target == target]
        spans = [(first.t, length) for first, length in own]
        colours = [KINDS.get(first.kind, "k") for first, _ in own]
        axes.broken_barh(spans, (row - 0.4, 0.8), facecolors=colours)
    axes.set_yticks(range(len(targets)), list(map(short, targets)))
    axes.invert_yaxis()
    _legend(axes, KINDS.items())


def timeline(run: Run) -> str:
    height = 1.1 + 0.28 * min(len(run.dwells()), MOST_TARGETS)
    return _svg(run, 1, height, lambda axes: draw_timeline(run, axes[0]))


def forces(run: Run) -> str:
    """Each term times its weight, for every event that competed. The winners are the solid ones."""
    events = run.events[:: len(run.events) // MOST_POINTS + 1]
    targets = list(dict.fromkeys(row.target for row in events if row.target))[:10]
    colours = {target: f"C{index}" for index, target in enumerate(targets)}

    def draw(axes: list[Axes]) -> None:
        for panel, term in zip(axes, ("force", *TERMS), strict=True):
            for won, marker in ((False, "x"), (True, "o")):
                own = [row for row in events if row.won == won and term in row.parts]
                times, sizes = [row.t for row in own], [row.parts[term] for row in own]
                shades = [colours.get(row.target, "0.6") for row in own]
                panel.scatter(times, sizes, 14, shades or None, marker=marker)
            panel.axhline(0, color="0.8", linewidth=0.5)
            panel.set_ylabel(term)
        _legend(axes[0], colours.items())

    return _svg(run, 4, 4.8, draw)


def joints(run: Run) -> str:
    names = [
        name for name in run.head.get("gaze", run.joints) if name != "t" and name in run.joints
    ]
    names, stride = names[:7] or ["t"], len(run.joints["t"]) // MOST_POINTS + 1

    def draw(axes: list[Axes]) -> None:
        for panel, name in zip(axes, names, strict=False):
            for trace, colour in ((run.commands, "C1"), (run.joints, "C0")):
                panel.plot(trace["t"][::stride], trace[name][::stride], colour, linewidth=0.8)
            panel.set_ylabel(short(name), rotation=0, ha="right")
        axes[-1].eventplot(run.blinks(), colors="k", linewidths=0.8)
        axes[-1].set_yticks([])
        axes[-1].set_ylabel("blinks", rotation=0, ha="right")
        _legend(axes[0], (("commanded, rad", "C1"), ("measured, rad", "C0")))

    return _svg(run, len(names) + 1, 1.2 + 0.65 * len(names), draw)
