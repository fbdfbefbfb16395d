"""Figures for a paper, as PDF, SVG or PNG."""

import logging
import warnings
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, findSystemFonts, get_font
from matplotlib.patheffects import Normal
from matplotlib.text import Text

from icu_gaze.analysis import charts
from icu_gaze.analysis.sweep_table import SCORES, read_table
from icu_gaze.core.errors import InputError
from icu_gaze.recording.runs.reader import Run

FORMATS = (".pdf", ".svg", ".png")
STYLE: Any = {**charts.STYLE, "pdf.fonttype": 42, "savefig.dpi": 200}  # journals refuse Type 3
WIDTH = 7.0  # inches, across two columns
MARK = (
    rb"(?=.*?Matplotlib)(%PDF(?=.*?/CIDFontType2).*?/MediaBox \[ 0 0 504 "
    rb'|.{0,400}<svg [^>]*width="504pt"(?=.*?(endogenous|Where it looked|Share of the gaze)<)'
    rb"|.PNG.{8}IHDR\0\0\x05\x78.{0,300}pHYs\0\0\x1e\xc2)"
)
"""Every release's figures are Matplotlib's, of this `WIDTH` and in this `STYLE`."""
DOTS: Any = {"markersize": 2.5, "clip_on": False, "in_layout": False}
MOST_CONDITIONS = 10
PANELS = {
    "share": "Share of the gaze",
    "mean_dwell": "Mean look (s)",
    "latency": "Delay to a speaker (s)",
}


def of_runs(runs: Sequence[Run], path: Path) -> None:
    """A timeline for each run, one above the other."""
    with rc_context(STYLE):
        heights = [1 + 0.25 * min(len(run.dwells()), charts.MOST_TARGETS) for run in runs]
        figure = Figure(figsize=(WIDTH, sum(heights)), layout="constrained")
        panels = figure.subplots(
            len(runs), sharex=True, squeeze=False, gridspec_kw={"height_ratios": heights}
        )
        colours = charts.colours_of(runs)
        panels[0, 0].set_title(charts.LOOKS, loc="left")
        for run, title, (panel,) in zip(runs, _titles(runs), panels, strict=True):
            charts.draw_timeline(run, panel, colours)
            panel.set_title(charts.short(title), loc="right")
        panels[-1, 0].set(xlabel="seconds", xlim=(0, max(0.1, *(run.duration for run in runs))))
        _save(figure, path)


def of_sweep(table: Path, path: Path) -> None:
    """A bar for each condition and target: the mean over the seeds, with a dot for each seed."""
    names, rows = read_table(table)
    labels = {name: _labels({row[name] for row in rows}) for name in names}
    conditions: dict[str, list[dict[str, str]]] = defaultdict(list)
    for row in rows:
        conditions[", ".join(labels[name][row[name]] for name in names) or "default"].append(row)
    if len(conditions) > MOST_CONDITIONS:
        raise InputError(f"{table}: a figure holds at most {MOST_CONDITIONS} conditions")
    shares = {t: sum(_values(rows, t, "share", table)) for t in sorted({r["target"] for r in rows})}
    targets = sorted(sorted(shares, key=lambda target: -shares[target])[: charts.MOST_TARGETS])
    if len(shares) > len(targets):
        logging.warning("drawing the %d targets that got most of the gaze", len(targets))
    with rc_context(STYLE):
        figure = Figure(figsize=(WIDTH, 2.9), layout="constrained")
        shown = {name: label for name, label in PANELS.items() if any(row[name] for row in rows)}
        is_scored, width = any(row.get("agreement") for row in rows), 0.8 / len(conditions)
        (panels,) = figure.subplots(1, len(shown) + is_scored, squeeze=False)
        if is_scored:
            _draw_agreement(panels[-1], conditions, table)
        for panel, (measure, label) in zip(panels, shown.items(), strict=False):
            for i, (condition, own) in enumerate(conditions.items()):
                seeds = [_values(own, target, measure, table) for target in targets]
                if measure == "share":  # a run has no row for what it never looked at
                    runs = len({row["seed"] for row in own})
                    seeds = [each + [0.0] * (runs - len(each)) for each in seeds]
                places = np.arange(len(targets)) - 0.4 + (i + 0.5) * width
                means = [np.mean(each) if each else np.nan for each in seeds]
                panel.bar(
                    places, means, width, color=f"C{i}", label=f" {charts.short(condition, 60)}"
                )
                for place, each in zip(places, seeds, strict=True):
                    panel.plot([place] * len(each), each, "k.", **DOTS)
            ticks = list(map(charts.short, targets))
            panel.set_xticks(
                range(len(ticks)), ticks, rotation=45, ha="right", rotation_mode="anchor"
            )
            panel.set(ylim=(0, None), xlim=(-0.5, len(ticks) - 0.5))
            panel.set_ylabel(label)
            panel.grid(axis="y")
        legend = panels[0].get_legend_handles_labels()
        title = ", ".join(names)
        figure.legend(*legend, title=title, loc="upper center", ncol=3, frameon=False)
        # Before Matplotlib 3.7, the layout leaves room for a title, but not for a legend.
        figure.suptitle("\n" * ((len(conditions) + 2) // 3), fontsize=13)
        _save(figure, path)


def _draw_agreement(panel: Any, conditions: dict[str, list[dict[str, str]]], table: Path) -> None:
    for i, own in enumerate(conditions.values()):
        runs = [{**row, "target": ""} for row in {row["seed"]: row for row in own}.values()]
        ours, follower = (_values(runs, "", column, table) for column in SCORES)
        panel.bar(i, np.mean(ours or [np.nan]), color=f"C{i}")
        panel.plot([i] * len(ours), ours, "k.", **DOTS)
        panel.hlines(np.mean(follower or [np.nan]), i - 0.5, i + 0.5, "k", "dashed", linewidth=1)
    panel.set(ylabel="Agreement with the person", xlabel="dashed: last speaker", xticks=[])
    panel.set_ylim(0, 1)


def _save(figure: Figure, path: Path) -> None:
    """Matplotlib draws a box for each letter that its font lacks. SVG leaves that to the viewer."""
    if path.suffix.lower() != ".svg":
        for text in figure.findobj(Text):
            if not _has_letters(findfont(text.get_fontproperties()), words := text.get_text()):
                text.get_fontproperties().set_file(_font_for(words))
                text.set_path_effects([Normal()])  # outlines: Noto's fonts cannot be embedded
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        figure.savefig(path)


def _font_for(words: str) -> str:
    """Matplotlib's own list would lack a font that was installed on our advice."""
    for file in sorted(findSystemFonts(), key=lambda file: ("Regular" not in file, file)):
        if _has_letters(file, words):
            return file
    cure = "install one, such as fonts-noto-cjk for Chinese, Japanese and Korean, or write .svg"
    raise InputError(f"no installed font has the letters of '{words.strip()}': {cure}")


def _has_letters(file: str, words: str) -> bool:
    with suppress(RuntimeError, OSError):  # such as a font of bitmaps
        return all(get_font(file).get_char_index(ord(c)) for c in words if not c.isspace())
    return False


def _titles(runs: Sequence[Run]) -> Sequence[str]:
    """The last part of their paths that tells them apart: every trial's bag is named `bag`."""
    paths = [Path(run.name) for run in runs]
    parts = zip(*(path.parts[::-1] for path in paths), strict=False)
    return next((each for each in parts if len(set(each)) == len(runs)), [p.name for p in paths])


def _labels(values: set[str]) -> dict[str, str]:
    """A file is called by its name alone, if that tells it from the others."""
    short = {v: Path(v).stem if v.endswith((".yaml", ".yml")) else v or "default" for v in values}
    return short if len(set(short.values())) == len(values) else {v: v or "(empty)" for v in values}


def _values(rows: list[dict[str, str]], target: str, measure: str, table: Path) -> list[float]:
    try:
        return [float(row[measure]) for row in rows if row["target"] == target and row[measure]]
    except ValueError as error:
        raise InputError(f"{table}: in the column {measure}, {error}") from None
