"""Why the head does what it does, as HTML."""

from collections.abc import Iterator
from html import escape

from icu_gaze.core.events import Event, Events
from icu_gaze.core.focus import Claim, Focus
from icu_gaze.web.drawing.markup import (
    BAD,
    FAINT,
    GOOD,
    GREY,
    TEAL,
    TRACK,
    WARNING,
    bar,
    block,
    chip,
    colour_of,
    css,
    heading,
    line,
    row,
    short,
    words,
)
from icu_gaze.web.view.panels.why import sentence
from icu_gaze.web.view.snapshot import MEMORY, STALE, Snapshot

MOST_CLAIMS, MOST_LANES, MOST_BELIEFS = 4, 12, 3
TIMELINE, LANE = 132, 33  # pixels high; lanes are narrower when there are many
TERMS = {"distance": "#4dabf7", "progress": "#12968c", "user": "#be7be8"}
OTHER_TERM = "#f5a03c"
STAGES = ("interruptible", "uninterruptible", "resolution", "follow_through")


def why(snapshot: Snapshot) -> str:
    """For someone who knows none of the terms. Its height is steady, or the controls would jump."""
    focus = snapshot.focus.value
    if focus is None:
        text, colour = "Waiting for the robot to choose where to look.", GREY
    else:
        person = next((each for each in snapshot.everyone() if each.id == focus.target), None)
        text = sentence(focus, person, snapshot.conversation.state == "speaking")
        colour = colour_of(focus.target) if focus.target else GREY
    style = f"font-size:16px;line-height:21px;border-left:4px solid {css(colour)};padding-left:9px"
    return block(
        f'<div role="note" style="{style};min-height:42px;margin-top:4px">{escape(text)}</div>',
        f'<div style="min-height:20px;margin-top:4px">{speakers(snapshot)}</div>',
        heading(f"The last {MEMORY:g} seconds"),
        f'<div role="img" aria-label="Timeline" style="height:{TIMELINE}px">',
        *timeline(snapshot),
        "</div>",
    )


def attention(snapshot: Snapshot) -> str:
    """The same in the model's terms."""
    focus = snapshot.focus.value
    if focus is None:
        return block(line("Waiting for selective_attention."))
    return block(
        row(chip(focus.target), f"{words(focus.cause)} · {focus.kind}"),
        f'<div style="min-height:3em">{line(focus.reason)}</div>',
        _conversation(snapshot),
        *_feelings(focus),
        *_actions(snapshot),
        *_contest(snapshot),
    )


def speakers(snapshot: Snapshot) -> str:
    said = [
        f"{chip(person.id, snapshot.names.get(person.id, ''))} is speaking, "
        + ("<b>to the robot</b>." if person.id in snapshot.addressing else "not to the robot.")
        for person in snapshot.everyone()
        if person.speaking
    ]
    return " ".join(said) or line("Nobody is speaking.")


def timeline(snapshot: Snapshot) -> Iterator[str]:
    """A lane for each recent target. A pale stretch is a deliberate look away."""
    recent = list(dict.fromkeys(span.target for span in reversed(snapshot.spans)))[:MOST_LANES]
    for target in sorted(recent):
        height, fill = min(LANE, TIMELINE // len(recent)), colour_of(target) if target else GREY
        name = short(snapshot.names.get(target) or target) or "elsewhere"
        yield f'<div style="display:flex;height:{height}px;font-size:{min(height - 1, 13)}px">'
        style = f"flex:0 0 72px;overflow:hidden;white-space:nowrap;line-height:{height - 2}px"
        yield f'<div style="{style}">{escape(name)}</div>'
        yield f'<svg viewBox="{-MEMORY} 0 {MEMORY} 1" preserveAspectRatio="none" '
        yield f'style="flex:1;min-width:0;height:{height - 2}px;background:{TRACK}">'
        for span in snapshot.spans:
            if span.target == target:
                yield f'<rect x="{span.start - snapshot.t:.2f}" width="{span.end - span.start:.2f}"'
                yield f' height="1" fill="{css(fill)}" opacity="{0.35 if span.averted else 1}"/>'
        yield "</svg></div>"


def health(snapshot: Snapshot, *, brief: bool) -> str:
    """In brief, only the nodes that are not well."""
    rows = []
    for name, status in sorted(snapshot.health.items()):
        silence = snapshot.t - status.time
        level, message = status.level, status.message
        if silence > STALE:
            level, message = 2, f"silent for {silence:.0f} s"
        if level or not brief:
            colour = (GOOD, WARNING, BAD)[min(level, 2)]
            figures = "" if brief else ", ".join(f"{k}: {v}" for k, v in status.values.items())
            rows.append(f'<div><span style="color:{colour}">●</span> <b>{escape(name)}</b> ')
            rows += [escape(message), line(figures), "</div>"]
    well = f'<span style="color:{GOOD}">●</span> All {len(snapshot.health)} nodes are well.'
    return (
        block(*rows) if rows else block(well if snapshot.health else line("No node has reported."))
    )


def _conversation(snapshot: Snapshot) -> str:
    state, partner = snapshot.conversation.state, snapshot.conversation.partner
    with_whom = f" with {chip(partner)}" if partner and state not in ("idle", "asleep") else ""
    return row("conversation", f"<b>{words(state)}</b>{with_whom}")


def _feelings(focus: Focus) -> Iterator[str]:
    (shown, strength), affect = focus.shown, focus.affect
    yield heading("Emotion and mood")
    felt = f"feels {words(affect.emotion)} {affect.intensity:.2f}" if affect.emotion else ""
    yield row(f"shows <b>{words(shown)}</b>", felt)
    yield bar((strength, OTHER_TERM))
    yield row("mood", f"{round(affect.mood, 2) or 0:+.2f}")
    half = abs(affect.mood) / 2
    lead, colour = (0.5, GOOD) if affect.mood >= 0 else (0.5 - half, BAD)
    yield bar((lead, "none"), (half, colour), mark=0.5)
    yield line(affect.sensation)


def _actions(snapshot: Snapshot) -> Iterator[str]:
    events = snapshot.events.value
    if events is None:
        return
    yield heading("Action stages")
    yield row("its own", f"<b>{words(events.stage)}</b>" if events.stage else "none")
    yield _stages(events.stage, _progress(snapshot, events))
    for belief in [each for each in events.beliefs if each.stage not in ("", "ended")][
        :MOST_BELIEFS
    ]:
        what = f"{chip(belief.agent)} {words(belief.action)} {escape(short(belief.target))}"
        yield row(what, words(belief.stage))


def _progress(snapshot: Snapshot, events: Events) -> float:
    duration = snapshot.setting("event_evaluator", f"staged.hint.{events.stage}")
    return (
        min((snapshot.t - snapshot.stage_since) / duration, 1) if isinstance(duration, float) else 1
    )


def _stages(stage: str, progress: float) -> str:
    if stage == "cancelling":
        return bar((1 - progress, BAD))
    done = STAGES.index(stage) + progress if stage in STAGES else 0
    parts = []
    for index in range(len(STAGES)):
        share = 0.24 * min(max(done - index, 0), 1)
        parts += [(share, css(TEAL)), (0.24 - share, "none"), (0.01, "white")]
    return bar(*parts)


def _contest(snapshot: Snapshot) -> Iterator[str]:
    yield heading("The last choice")
    claims = snapshot.claims or ()
    rivals = sorted(claims[1:], key=lambda claim: -claim.strength)
    for place, claim in enumerate([*claims[:1], *rivals][:MOST_CLAIMS]):
        yield _claim(claim, won=place == 0)
    if snapshot.claims is None:
        yield line("It was made before this page opened.")
    elif not claims:
        yield line("No contest: this look was commanded, or planned earlier.")
    shown = {(claim.event.target, claim.event.cause) for claim in claims}
    events = snapshot.events.value.events if snapshot.events.value else ()
    if fresh := [event for event in events if (event.target, event.cause) not in shown]:
        yield heading("Calling for attention now")
        for event in sorted(fresh, key=lambda event: -event.force)[:MOST_CLAIMS]:
            yield _claim(Claim(event, event.force), won=False)


def _claim(claim: Claim, *, won: bool) -> str:
    event = claim.event
    shares = _shares(event)
    notes = [f'<span style="color:{c}">■</span> {words(n)} {share:.2f}' for n, share, c in shares]
    if abs(claim.strength - event.force) >= 0.005:
        notes.append(f"fairness {claim.strength - event.force:+.2f}")
    if claim.habituation:
        notes.append(f"<b>|</b> habituation {claim.habituation:.2f}")
    force = f"<b>won</b> {event.force:.2f}" if won else f"{event.force:.2f}"
    legend = " &nbsp;".join(f'<span style="white-space:nowrap">{note}</span>' for note in notes)
    return (
        row(f"{chip(event.target)} {words(event.cause)}", force)
        + bar(*((share, colour) for _, share, colour in shares), mark=claim.habituation or None)
        + f'<div style="font-size:10.5px;color:{FAINT}">{legend}</div>'
    )


def _shares(event: Event) -> list[tuple[str, float, str]]:
    """Each term's name, its part of the force, and its colour."""
    terms = [(term.name, term.weight * abs(term.value)) for term in event.terms if term.weight]
    return [(n, x, TERMS.get(n, OTHER_TERM)) for n, x in terms or [("force", event.force)]]
