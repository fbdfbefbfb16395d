"""Cells that a spreadsheet shows as they are."""

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")


def cell(value: object) -> object:
    """A name is never a formula: an apostrophe in front marks it as text."""
    if isinstance(value, float):
        return round(value, 6) + 0.0
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value


def text_of(written: str) -> str:
    return written.removeprefix("'")
