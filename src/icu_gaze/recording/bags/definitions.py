"""The installed definition of a message type, as a bag embeds it."""

import json
import os
import re
import sys
from functools import cache
from pathlib import Path

from icu_gaze.core.errors import InputError

SEPARATOR = "\n" + "=" * 80 + "\nMSG: "
NESTED = re.compile(r"^\s*(?:(\w+)/)?([A-Z]\w*)(?:\[[^\]]*\])?\s+\w+", re.MULTILINE)


@cache
def definition(type_name: str) -> str:
    """The type's own text, then that of every type within it."""
    package, _, name = type_name.split("/")
    texts: dict[str, str] = {}
    waiting = [(package, name)]
    while waiting:
        package, name = waiting.pop(0)
        if f"{package}/{name}" not in texts:
            text = texts[f"{package}/{name}"] = _file(package, name).read_text(encoding="utf-8")
            waiting += [(other or package, inner) for other, inner in NESTED.findall(text)]
    (_, own), *inner = texts.items()
    return own + "".join(f"{SEPARATOR}{name}\n{text}" for name, text in inner)


def type_hash(type_name: str) -> str:
    """Empty on Humble, which has none."""
    package, _, name = type_name.split("/")
    described = _file(package, name).with_suffix(".json")
    hashes = json.loads(described.read_text())["type_hashes"] if described.exists() else []
    return next((each["hash_string"] for each in hashes if each["type_name"] == type_name), "")


def _file(package: str, name: str) -> Path:
    prefixes = [*os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep), sys.prefix]
    for prefix in filter(None, prefixes):
        if (path := Path(prefix, "share", package, "msg", f"{name}.msg")).exists():
            return path
    raise InputError(f"the message type {package}/{name} is not installed")
