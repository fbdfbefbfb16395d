"""XML as ROS's own URDF parser takes it, which forgives more than the standard does."""

import re
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from icu_gaze.core.errors import InputError
from icu_gaze.core.system.limits import DEEPEST_NESTING, LARGEST_URDF, at_most

# What is not closed runs to the end, so that no pattern searches the same text twice.
_MARKUP = re.compile(
    r"""<!--.*?(?:-->|\Z) | <!\[CDATA\[.*?(?:\]\]>|\Z) | <[?!][^>]*>?
    | (?P<tag><(?:"[^"]*"? | '[^']*'? | [^>"'])*>?)""",
    re.DOTALL | re.VERBOSE,
)
_VALUE = re.compile(r""""[^"]*"|'[^']*'""")
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def parse_xml(xml: str | bytes) -> Element:
    """The <robot>, or else the first element. A prefix is part of a name, declared or not."""
    at_most(LARGEST_URDF, len(xml), "characters")
    try:
        root = _strictly(xml.lstrip())
    except (expat.ExpatError, LookupError, ValueError) as fault:
        text = xml if isinstance(xml, str) else xml.decode("utf-8-sig", "replace")
        try:
            tops = _strictly(f"<file>{_tidied(text)}</file>")
            root = next((top for top in tops if top.tag == "robot"), tops[0])
        except (IndexError, ValueError):
            raise InputError(f"not valid XML: {fault}") from None
        except expat.ExpatError as error:
            cause = expat.errors.messages[error.code]
            raise InputError(f"not valid XML: {cause}: line {error.lineno}") from None
    level, depth = [root], 0
    while level:
        level, depth = [child for element in level for child in element], depth + 1
        at_most(DEEPEST_NESTING, depth, "levels of nesting")
    return root


def _strictly(xml: str | bytes) -> Element:
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    parser.Parse(xml, True)
    return builder.close()


def _tidied(text: str) -> str:
    """Every tag is kept, so a file that was cut short is still refused, and no limit is lost."""

    def tidy(markup: re.Match[str]) -> str:
        if not markup["tag"]:
            return "\n" * markup[0].count("\n")
        return _VALUE.sub(lambda value: value[0].replace("<", "&lt;") + " ", markup[0])

    return _BARE_AMPERSAND.sub("&amp;", _MARKUP.sub(tidy, _CONTROL.sub("", text)))
