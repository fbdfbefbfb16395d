"""What the doctor has to say."""

from typing import NamedTuple


class Finding(NamedTuple):
    cause: str
    cure: str
    is_fault: bool = True
    """If not, it is advice, and the head works as it is."""
