"""The `$(...)` substitutions that `icu launch` knows."""

import os
from collections.abc import Mapping
from pathlib import Path
from uuid import uuid4

from icu_gaze.config.resources import share
from icu_gaze.core.errors import InputError, unknown

KNOWN = "var, env, anon, eval, dirname and find-pkg-share icu_head"
_RUN = uuid4().hex


def substitute(text: str, variables: Mapping[str, str], file: Path) -> str:
    result = ""
    while (start := text.find("$(")) >= 0:
        value, rest = _call(text[start + 2 :], variables, file)
        result, text = result + text[:start] + value, rest
    return result + text


def _call(text: str, variables: Mapping[str, str], file: Path) -> tuple[str, str]:
    """The value of the substitution that `text` is inside, and what follows its bracket."""
    words: list[str] = []
    quote, in_word = "", False
    while text:
        if text.startswith("$("):
            piece, text = _call(text[2:], variables, file)
        else:
            piece, text = text[0], text[1:]
            if piece == quote or (not quote and piece in "'\""):
                quote, piece = "" if quote else piece, ""
            elif not quote and piece == ")":
                return _value(words, variables, file), text
            elif not quote and piece.isspace():
                in_word = False
                continue
        if not in_word:
            words.append("")
        words[-1], in_word = words[-1] + piece, True
    raise InputError("a '$(' is never closed")


def _value(words: list[str], variables: Mapping[str, str], file: Path) -> str:
    match words:
        case ["var", name] if name not in variables:
            raise unknown("variable", name, variables)
        case ["var", name]:
            return variables[name]
        case ["var", name, default]:
            return variables.get(name, default)
        case ["env", name] if name not in os.environ:
            raise InputError(f"the environment variable {name} is not set")
        case ["env", name, *default] if len(default) < 2:
            return os.environ.get(name, "".join(default))
        case ["anon", name]:
            return f"{name}_{_RUN}"
        case ["eval", expression]:
            return _evaluate(expression)
        case ["dirname"]:
            return str(file.parent)
        case ["find-pkg-share", "icu_head"]:
            return str(share())
    raise InputError(f"icu launch does not know $({' '.join(words)}), only {KNOWN}")


def _evaluate(expression: str) -> str:
    try:
        return str(eval(expression, {}))  # a launch file is a program, here as in ROS
    except Exception as error:
        raise InputError(f"cannot evaluate {expression}: {error}") from None
