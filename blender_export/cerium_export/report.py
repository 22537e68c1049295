"""What the user must be told, and the names that the file gives to things."""

import re
from collections import Counter
from collections.abc import Callable

Warn = Callable[[str], None]

# XML 1.0 cannot hold these, even as character references.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Report:
    """Warnings in the order of their discovery, each only once."""

    def __init__(self) -> None:
        self._warnings: dict[str, None] = {}

    def about(self, kind: str, name: str) -> Warn:
        """A function that records warnings about one object, material or image."""
        return lambda problem: self._warnings.setdefault(f"{kind} {name!r}: {problem}")

    def warnings(self) -> list[str]:
        return list(self._warnings)


class Names:
    """Gives out names that are unique, and that XML can hold."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._copies: Counter[str] = Counter()

    def claim(self, wanted: str) -> str:
        name = stem = _FORBIDDEN.sub("_", wanted)
        while name in self._taken:
            self._copies[stem] += 1
            name = f"{stem}.{self._copies[stem]:03}"
        self._taken.add(name)
        return name
