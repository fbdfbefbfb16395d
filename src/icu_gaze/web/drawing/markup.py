"""Colours, and the small pieces of HTML that the panels share.

Ids and reasons come from outside. They are escaped, and never go through viser's markdown, which
can run code.
"""

import colorsys
import zlib
from html import escape

Colour = tuple[int, int, int]

INK, FAINT, TRACK = "#2b2f36", "#7b8490", "#e9ecef"
GOOD, WARNING, BAD = "#2f9e44", "#e8890c", "#e03131"
TEAL: Colour = 18, 150, 140
GAZE: Colour = 255, 80, 110
GREY: Colour = 150, 158, 170
SKY: Colour = 200, 226, 246
FLOOR: Colour = 253, 246, 234
LONGEST_NAME = 24


def colour_of(id_: str) -> Colour:
    """The hue that the camera's picture gives this id."""
    red, green, blue = colorsys.hsv_to_rgb(zlib.crc32(id_.encode()) % 360 / 360, 0.55, 0.82)
    return round(255 * red), round(255 * green), round(255 * blue)


def shade(colour: Colour, gain: float, lift: float = 0) -> Colour:
    red, green, blue = (min(round(gain * channel + lift), 255) for channel in colour)
    return red, green, blue


def css(colour: Colour) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)


def short(name: str) -> str:
    line = " ".join(name.split())
    return line if len(line) <= LONGEST_NAME else line[: LONGEST_NAME - 1] + "…"


def words(name: str) -> str:
    """A name such as `self_initiative`, as HTML."""
    return escape(short(name).replace("_", " "))


def chip(id_: str, name: str = "") -> str:
    colour, name = (colour_of(id_), short(name or id_)) if id_ else (GREY, "a point")
    return f'<span style="color:{css(colour)}">●</span> <b>{escape(name)}</b>'


def block(*html: str) -> str:
    style = f"padding:2px 12px 8px;font-size:12.5px;color:{INK};overflow-wrap:anywhere"
    return f'<div style="{style}">{"".join(html)}</div>'


def heading(text: str) -> str:
    style = f"margin:10px 0 3px;font-size:10.5px;letter-spacing:.06em;color:{FAINT}"
    return f'<div style="{style};text-transform:uppercase;font-weight:600">{escape(text)}</div>'


def line(text: str, colour: str = FAINT) -> str:
    return f'<div style="color:{colour}">{escape(text)}</div>'


def row(left: str, right: str = "") -> str:
    """Both are HTML."""
    style = "display:flex;justify-content:space-between;gap:8px;margin-top:3px"
    return f'<div style="{style}"><span>{left}</span><span>{right}</span></div>'


def bar(*parts: tuple[float, str], mark: float | None = None) -> str:
    """Shares of the width with their colours, end to end, and perhaps a mark across them."""
    html = "".join(
        f'<div style="flex:none;width:{_percent(share)};background:{colour}"></div>'
        for share, colour in parts
    )
    if mark is not None:
        style = f"position:absolute;left:{_percent(mark)};width:2px;height:100%;background:{INK}"
        html += f'<div style="{style}"></div>'
    style = "position:relative;display:flex;height:9px;border-radius:4px;overflow:hidden"
    return f'<div style="{style};background:{TRACK}">{html}</div>'


def _percent(share: float) -> str:
    return f"{100 * min(max(share, 0.0), 1.0):.0f}%"
