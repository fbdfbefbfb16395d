"""The page: one column for each run. It loads nothing and runs nothing."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from html import escape
from statistics import fmean, median

import numpy as np

from icu_gaze.analysis import charts
from icu_gaze.analysis.charts import Colours
from icu_gaze.recording.runs.reader import AWAY, NOTHING, Run

MOST_ROWS, MOST_NAMED = 2000, 3
CSS = """
body {font: 16px/1.5 system-ui, sans-serif; color: #2b2f36; margin: 2em auto; padding: 0 1em}
main {display: grid; gap: 0 2.5em; grid-template-columns: repeat(var(--runs), minmax(0, 1fr))}
h2, main > p {grid-column: 1 / -1; margin: 1.8em 0 .1em; font-size: 1.15em}
main > p {margin: 0 0 .8em; color: #6b7480; font-size: .92em}
h1 {font-size: 1.6em; margin: 0; overflow-wrap: anywhere}
.lead {font-size: 1.12em; margin-top: .6em; overflow-wrap: anywhere}
svg {width: 100%; min-width: 30em; height: auto} main > div {overflow-x: auto}
svg text {font-family: inherit !important}
table {border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums}
th, td {text-align: left; padding: .25em .8em .25em 0; border-bottom: 1px solid #e3e6ea}
th {color: #6b7480; font-weight: 500; position: sticky; top: 0; background: #fff}
.who {white-space: nowrap; font-weight: 600}
.who::before {content: "● "; color: var(--own)} .long {max-height: 28em; overflow: auto}
"""
POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def page(runs: Sequence[Run]) -> str:
    colours = charts.colours_of(runs)
    sections: list[tuple[str, str, Callable[[Run], str]]] = [
        (
            charts.LOOKS,
            "A look lasts for as long as the eyes stay on one target. A glance away ends it.",
            partial(charts.timeline, colours=colours),
        ),
        ("How much, and for how long", "", partial(_shares, colours=colours)),
        ("Compared with people", "People's figures are for a talk between two.", _figures),
        ("Why", "Each change of whom it attended to, or why.", partial(_reasons, colours=colours)),
        (
            "What called for its attention",
            "How strongly each thing pulled, and what that was made of. Dots won; crosses lost.",
            partial(charts.forces, colours=colours),
        ),
        ("How it moved", "Each joint's angle, in degrees.", charts.joints),
    ]
    body = "".join(f"<h1>{escape(run.name)}</h1>" for run in runs)
    body += "".join(f'<div class="lead">{" ".join(_story(r, colours))}</div>' for r in runs)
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


def _who(target: str, colours: Colours) -> str:
    return f'<span class="who" style="--own: {colours[target]}">{escape(target)}</span>'


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """The cells are HTML."""

    def line(tag: str, cells: Sequence[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells) + "</tr>"

    lines = line("th", header) + "".join(line("td", row) for row in rows)
    return f'<div class="long"><table>{lines}</table></div>'


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def _lengths(run: Run) -> list[float]:
    return [look.length for look in run.looks if look.target not in (AWAY, NOTHING)]


def _story(run: Run, colours: Colours) -> Iterator[str]:
    """What happened, in a few sentences."""
    gaze, people = run.gaze, list(dict.fromkeys(row.id for row in run.people))
    share = {target: seconds / (sum(gaze.values()) or 1.0) for target, seconds in gaze.items()}
    company = {0: "nobody", 1: "one person"}.get(len(people), f"{len(people)} people")
    yield f"In {run.duration:.0f} seconds, the robot saw {company}."
    if most := sorted(gaze.keys() - {AWAY, NOTHING}, key=lambda each: (-gaze[each], each)):
        named = [f"{_who(each, colours)} ({share[each]:.0%})" for each in most[:MOST_NAMED]]
        yield f"It looked {'most ' * (len(most) > MOST_NAMED)}at {_listed(named)}."
        yield f"A typical look lasted {median(_lengths(run)):.1f} seconds."
    if share.get(AWAY, 0) >= 0.005:
        yield f"For {share[AWAY]:.0%} of the time it glanced away on purpose, as people do."
    if missed := [_who(id_, colours) for id_ in people if id_ not in gaze]:
        others = [f"{len(missed) - MOST_NAMED} more"] * (len(missed) > MOST_NAMED)
        yield f"It never looked straight at {_listed(missed[:MOST_NAMED] + others)}."


def _shares(run: Run, colours: Colours) -> str:
    dwells = sorted(run.dwells().items(), key=lambda item: -sum(item[1]))
    total, rows = sum(run.gaze.values()) or 1.0, []
    for target, times in dwells[:MOST_ROWS]:
        lengths = f"{fmean(times):.1f} s", f"{max(times):.1f} s"
        rows.append((_who(target, colours), f"{sum(times) / total:.0%}", len(times), *lengths))
    return _table(("At", "Of the time", "Looks", "Average", "Longest"), rows)


def _figures(run: Run) -> str:
    def at_partner(role: str) -> str:
        share = run.share_at_partner(role)
        return "did not happen" if share is None else f"{share:.0%}"

    blinks = (
        f"{60 * len(run.blinks()) / max(run.duration, 1):.1f}" if run.head.get("lid") else "no lids"
    )
    dwell = f"{median(lengths):.1f} s" if (lengths := _lengths(run)) else "did not happen"
    middle, slow = np.percentile([row.latency * 1000 for row in run.focus], (50, 95))
    rows = [
        ("Eye contact while listening", at_partner("listening"), "61%"),
        ("Eye contact while speaking", at_partner("speaking"), "46%"),
        ("Blinks a minute", blinks, "17 at rest, 26 in conversation"),
        ("A typical look", dwell, "2.8 to 6.8 s on a stranger, when idle"),
        ("From seeing to deciding: typical, slowest 5%", f"{middle:.0f} ms, {slow:.0f} ms", ""),
    ]
    return _table(("", "This run", "People"), rows)


def _reasons(run: Run, colours: Colours) -> str:
    rows = (
        (f"{r.t:.1f}", f"{length:.1f}", _who(r.target or NOTHING, colours), escape(r.reason))
        for r, length in run.stretches[:MOST_ROWS]
    )
    more = len(run.stretches) - MOST_ROWS
    table = _table(("From (s)", "For (s)", "Attending to", "Why"), rows)
    return table + (f"<p>{more} more are in focus.csv.</p>" if more > 0 else "")
