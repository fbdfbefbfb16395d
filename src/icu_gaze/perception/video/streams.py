"""A stream's URL, whose password must stay out of logs and bags."""

import re


def is_url(source: str) -> bool:
    return bool(re.match(r"[a-z][a-z0-9+.-]*://", source, re.IGNORECASE))


def without_password(source: str) -> str:
    """Cameras take it before the host, or as a named value after it."""
    if not is_url(source):
        return source
    source = re.sub(r"(://[^/:]*):.*@", r"\1:***@", source)
    return re.sub(r"(pass\w*|pwd|token|key)=[^&]*", r"\1=***", source, flags=re.IGNORECASE)
