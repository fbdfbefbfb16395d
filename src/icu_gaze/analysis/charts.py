"""The report's charts, as inline SVG."""

import io
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib import cycler, rc_context  # type: ignore[attr-defined]
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from icu_gaze.recording.runs.reader import AWAY, NOTHING, Run

MOST_TARGETS, MOST_POINTS = 12, 6000
PALETTE = (
    *("#2a78b5", "#e07b28", "#2f9e77", "#c9487d", "#7d5fc4", "#b39a14"),
    *("#21a6bd", "#a4573a", "#6c9a2e", "#e0685f", "#46549c", "#c57fc9"),
)
INK, FAINT, RULE = "#2b2f36", "#6b7480", "#e3e6ea"
PARTS = {"force": "in all", "distance": "nearness", "progress": "the task", "user": "the person"}
LOOKS = "Where it looked"
STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "icu",
    "font.size": 9,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.axisbelow": True,
    **dict.fromkeys(("axes.spines.top", "axes.spines.right", "axes.spines.left"), False),
    **dict.fromkeys(("axes.edgecolor", "grid.color"), RULE),
    **dict.fromkeys(("axes.labelcolor", "xtick.color"), FAINT),
    **dict.fromkeys(("text.color", "ytick.color"), INK),
    **dict.fromkeys(("xtick.major.size", "ytick.major.size"), 0),
}
Colours = dict[str, str]


def colours_of(runs: Sequence[Run]) -> Colours:
    """One for each target, in every run. Those that got least of the gaze share a grey."""
    seconds = Counter[str]()
    for run in runs:
        seconds.update({target: round(100 * each) for target, each in run.gaze.items()})
    most = [target for target, _ in seconds.most_common() if target not in (NOTHING, AWAY)]
    own = dict(zip(sorted(most[: len(PALETTE)]), PALETTE, strict=False))
    return defaultdict(lambda: "#9aa2ad", own | {AWAY: "#c9ced6"})


def _svg(run: Run, panels: int, height: float, draw: Callable[[list[Axes]], None]) -> str:
    with rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser has the fonts
        figure = Figure(figsize=(8, height), layout="constrained")
        axes = list(figure.subplots(panels, sharex=True, squeeze=False)[:, 0])
        draw(axes)
        for each in axes:
            each.grid(axis="x")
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


def draw_timeline(run: Run, axes: Axes, colours: Colours) -> None:
    gaze = run.gaze
    targets = sorted(gaze, key=lambda target: -gaze[target])[:MOST_TARGETS]
    for row, target in enumerate(targets):
        spans = [(look.start, look.length) for look in run.looks if look.target == target]
        axes.broken_barh(spans, (row - 0.36, 0.72), facecolors=colours[target])
    axes.set_yticks(range(len(targets)), list(map(short, targets)))
    axes.invert_yaxis()


def timeline(run: Run, colours: Colours) -> str:
    height = 0.7 + 0.32 * min(len(run.gaze), MOST_TARGETS)
    return _svg(run, 1, height, lambda axes: draw_timeline(run, axes[0], colours))


def forces(run: Run, colours: Colours) -> str:
    """Each term times its weight, for every event that competed. The winners are the solid ones."""
    events = run.events[:: len(run.events) // MOST_POINTS + 1]
    targets = list(dict.fromkeys(row.target for row in events if row.target))[:MOST_TARGETS]

    def draw(axes: list[Axes]) -> None:
        for panel, (term, label) in zip(axes, PARTS.items(), strict=True):
            for won, marker in ((False, "x"), (True, "o")):
                own = [row for row in events if row.won == won and term in row.parts]
                times, sizes = [row.t for row in own], [row.parts[term] for row in own]
                shades = [colours[row.target] for row in own]
                panel.scatter(times, sizes, 14, shades or None, marker=marker, clip_on=False)
            panel.axhline(0, color=RULE, linewidth=0.8)
            panel.set_ylabel(label, rotation=0, ha="right", va="center")
        _legend(axes[0], ((target, colours[target]) for target in targets))

    return _svg(run, 4, 4.8, draw)


def joints(run: Run) -> str:
    names = [
        name for name in run.head.get("gaze", run.joints) if name != "t" and name in run.joints
    ]
    names, stride = names[:7] or ["t"], len(run.joints["t"]) // MOST_POINTS + 1

    def draw(axes: list[Axes]) -> None:
        for panel, name in zip(axes, names, strict=False):
            for trace, colour in ((run.commands, "#b9c0c9"), (run.joints, INK)):
                degrees = np.degrees(trace[name][::stride])
                panel.plot(trace["t"][::stride], degrees, colour, linewidth=0.8)
            panel.set_ylabel(short(name.replace("_", " ")), rotation=0, ha="right", va="center")
        axes[-1].eventplot(run.blinks(), colors=INK, linewidths=0.8)
        axes[-1].set_yticks([])
        axes[-1].set_ylabel("blinks", rotation=0, ha="right")
        _legend(axes[0], (("asked for", "#b9c0c9"), ("measured", INK)))

    return _svg(run, len(names) + 1, 1.2 + 0.65 * len(names), draw)
