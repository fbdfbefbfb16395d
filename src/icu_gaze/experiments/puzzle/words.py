"""Word lists, in any script."""

import unicodedata
from pathlib import Path

from icu_gaze.config.resources import find
from icu_gaze.core.errors import InputError, located
from icu_gaze.core.system.limits import decoded, read_file

Word = tuple[str, ...]

GAME_WORDS = 3  # the shared one, and each player's own
LONGEST = 8  # letters; the board is as wide as two people can reach


def letters(text: str) -> Word:
    """A letter keeps its accents and vowel signs, however the file encodes them."""
    found: list[str] = []
    for character in unicodedata.normalize("NFC", text.lower()):
        category = unicodedata.category(character)
        if category == "Cf":
            continue  # invisible, so a box with it would look like one without
        if found and category.startswith("M"):
            found[-1] += character
        elif category.startswith("L"):
            found.append(character)
        else:
            raise InputError(f"'{text}' holds {character!r}, which is not a letter")
    return tuple(found)


def load_words(name_or_path: str | Path) -> list[Word]:
    """One word to a line. A `#` begins a comment."""
    path = find("word list", name_or_path, "config/words", ".txt")
    words: dict[Word, None] = {}
    with located(path):
        for number, line in enumerate(decoded(read_file(path)).splitlines(), 1):
            with located(f"line {number}"):
                if word := letters(line.partition("#")[0].strip()):
                    if len(word) > LONGEST:
                        raise InputError(f"'{''.join(word)}' has more than {LONGEST} letters")
                    words[word] = None
        if len(words) < GAME_WORDS:
            raise InputError(
                f"a game needs {GAME_WORDS} different words, and it holds {len(words)}"
            )
    return list(words)
