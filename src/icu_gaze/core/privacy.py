"""What must not leave this computer unasked: a URL's credentials, and the robot's controls."""

import os
import re
from typing import Any

# People type a password unescaped, so it may hold "@", "/" or a space. A port is no password.
USER_INFO = re.compile(
    r"(\w\w://?)(?:[^\s/:]{0,200}:(?!\d+[/?\s]).{0,300}|[^\s/:]{0,200}:\S{0,300}|[^\s/]{1,2000})@"
)
AFTER_SCHEME = re.compile(r"(?<=\w\w:/)\S+")  # a path made of a URL keeps only one slash
NAMED_SECRET = re.compile(
    r"((?:pass|pwd|psw|token|key|secret|auth|sig|cred|session|jwt)[a-z_-]{0,30}=)"
    r"[^&]+?(?=&|[:,'\"]{0,2}$)",
    re.IGNORECASE,
)


def is_url(source: str) -> bool:
    return bool(re.match(r"[a-z][a-z0-9+.-]*://", source, re.IGNORECASE))


def redacted(value: Any) -> Any:
    """A text, or the texts in lists and dictionaries, with `***` for each URL's credentials."""
    if isinstance(value, dict):
        return {key: redacted(each) for key, each in value.items()}
    if isinstance(value, list):
        return [*map(redacted, value)]
    if not isinstance(value, str) or ":/" not in value:
        return value
    text = USER_INFO.sub(r"\1***@", value)
    return AFTER_SCHEME.sub(lambda url: NAMED_SECRET.sub(r"\1***", url[0]), text)


def keep_ros_local() -> None:
    """ROS would announce a robot's controls to the whole network.

    A sourced ROS 2 keeps its own setting, which the robot's other nodes share.
    """
    os.environ.setdefault("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")
    if os.environ.get("ROS_DISTRO") == "humble":  # in later ones, this would override the range
        os.environ.setdefault("ROS_LOCALHOST_ONLY", "1")
