"""The page: one column for each run. It loads nothing and runs nothing."""

from collections.abc import Callable, Iterable, Sequence
from html import escape
from statistics import fmean, median

import numpy as np

from icu_gaze.analysis import charts
from icu_gaze.recording.runs.reader import Run

MOST_ROWS = 2000
CSS = """
body {font: 15px/1.45 system-ui, sans-serif; color: #222; margin: 2em auto; padding: 0 1em}
main {display: grid; gap: 0 2em; grid-template-columns: repeat(var(--runs), minmax(0, 1fr))}
h2, main > p {grid-column: 1 / -1; margin: 1.4em 0 .2em} main > p {margin: 0 0 .6em; color: #555}
h1 {font-size: 1.5em; overflow-wrap: anywhere} svg {width: 100%; height: auto}
table {border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums}
th, td {text-align: left; padding: .15em .7em .15em 0; border-bottom: 1px solid #ddd}
.long {max-height: 26em; overflow: auto}
"""
POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def page(runs: Sequence[Run]) -> str:
    sections: list[tuple[str, str, Callable[[Run], str]]] = [
        ("Who had the focus", "The colour is the kind of event.", charts.timeline),
        ("Gaze shares and dwell times", "", _shares),
        ("Beside people", "Conversation figures hold for a single partner.", _figures),
        (
            "Forces",
            "Each term times its weight, at each choice. Dots won; crosses lost.",
            charts.forces,
        ),
        ("Joints", "", charts.joints),
        ("Why", "Each change of target or cause.", _reasons),
    ]
    body = "".join(f"<h1>{escape(run.name)}, {run.duration:.0f} s</h1>" for run in runs)
    for title, note, render in sections:
        body += f"<h2>{title}</h2><p>{note}</p>" + "".join(f"<div>{render(r)}</div>" for r in runs)
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
        '<meta name="viewport" content="width=device-width">'
        f"<title>Gaze report</title><style>{CSS}</style>"
        f'<body style="max-width: {55 * len(runs)}em">'
        f'<main style="--runs: {len(runs)}">{body}</main>'
    )


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    lines = line("th", header) + "".join(line("td", row) for row in rows)
    return f'<div class="long"><table>{lines}</table></div>'


def _shares(run: Run) -> str:
    dwells, gaze, rows = run.dwells(), run.gaze, []
    total = sum(gaze.values()) or 1.0
    for target, seconds in sorted(gaze.items(), key=lambda item: -item[1])[:MOST_ROWS]:
        times = dwells.get(target)
        looks = (len(times), f"{fmean(times):.1f} s", f"{max(times):.1f} s") if times else ("",) * 3
        rows.append((target, f"{seconds / total:.0%}", *looks))
    return _table(("Target", "Share", "Looks", "Mean dwell", "Longest"), rows)


def _figures(run: Run) -> str:
    def at_partner(role: str) -> str:
        share = run.share_at_partner(role)
        return "did not happen" if share is None else f"{share:.0%}"

    blinks = (
        f"{60 * len(run.blinks()) / max(run.duration, 1):.1f}" if run.head.get("lid") else "no lids"
    )
    dwell = median(time for times in run.dwells().values() for time in times)
    middle, slow = np.percentile([row.latency * 1000 for row in run.focus], (50, 95))
    rows = [
        ("Gaze at the partner while listening", at_partner("listening"), "61%"),
        ("Gaze at the partner while speaking", at_partner("speaking"), "46%"),
        ("Blinks a minute", blinks, "17 at rest, 26 in conversation"),
        ("Median dwell", f"{dwell:.1f} s", "2.8 to 6.8 s on a stranger, when idle"),
        ("From image to focus: median, 95%", f"{middle:.0f} ms, {slow:.0f} ms", ""),
    ]
    return _table(("", "This run", "People"), rows)


def _reasons(run: Run) -> str:
    rows = (
        (f"{row.t:.1f}", f"{length:.1f}", row.target, row.cause, f"{row.force:.2f}", row.reason)
        for row, length in run.stretches[:MOST_ROWS]
    )
    more = len(run.stretches) - MOST_ROWS
    table = _table(("At", "For", "Target", "Cause", "Force", "Why"), rows)
    return table + (f"<p>{more} more are in focus.csv.</p>" if more > 0 else "")
