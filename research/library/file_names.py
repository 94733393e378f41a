"""A file is known by its path within the folder that was given. Two files in use never share a name."""

from collections import Counter
from collections.abc import Container, Sequence
from itertools import count
from pathlib import Path, PurePosixPath

from research.reading.text import one_line

LONGEST = 255


def stored_name(name: str) -> str:
    return one_line(name)[-LONGEST:]


def free_name(name: str, taken: Container[str], first: int = 2) -> str:
    """The name itself, or else numbered like `rates (2).txt`."""
    ending = PurePosixPath(name).suffix
    numbered = (stored_name(f"{name.removesuffix(ending)} ({number}){ending}") for number in count(first))
    return next(one for one in numbered if one not in taken) if name in taken else name


def longer_names(name: str, folder: Path) -> list[str]:
    """The name, then with ever more of the folders above it."""
    above = folder.parts[1:]
    return [stored_name("/".join([*above[start:], name])) for start in reversed(range(len(above) + 1))]


def told_apart(choices: Sequence[Sequence[str]]) -> list[str]:
    """Of each file's possible names, the first that no other file could have."""
    wanted = Counter(name for names in choices for name in set(names))
    return [next((name for name in names if wanted[name] == 1), names[0]) for names in choices]
