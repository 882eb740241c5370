"""Just enough reading of the engine's clang-formatted C++ for the tools that measure `check`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
#: The parts of the engine whose behaviour `stridecheck check` answers for.
FOLDERS = ("engine/src/layout", "engine/src/ops", "engine/src/kernels")

_NOT_CODE = re.compile(
    r"""//.* | /\*[\s\S]*?\*/ | "(?:\\.|[^"\\])*" | (?<!\w)'(?:\\.|[^'\\])+'
      | ^\#(?:.*\\\n)*.* | \bstatic_assert\([^;]*;""",
    re.MULTILINE | re.VERBOSE,
)


def sources(root: Path, pattern: str) -> list[str]:
    """The matching files in FOLDERS, as paths from `root`."""
    found = (path for folder in FOLDERS for path in (root / folder).rglob(pattern))
    return sorted(path.relative_to(root).as_posix() for path in found)


def code_only(text: str) -> str:
    """`text` with spaces for its comments, quotations, directives and static assertions."""
    return _NOT_CODE.sub(lambda found: re.sub(".", " ", found[0]), text)


def past_brackets(code: str, opening: int) -> int:
    """The position after the bracket that closes the one at `opening`."""
    depth = 0
    for at in range(opening, len(code)):
        depth += (code[at] in "([{") - (code[at] in ")]}")
        if depth == 0:
            return at + 1
    raise ValueError(f"the bracket on line {line_of(code, opening)} is never closed")


def calls(code: str, name: str) -> Iterator[tuple[int, int]]:
    """The start and end of each statement that is just a call of a function matching `name`."""
    for found in re.finditer(rf"(?:^ +|\) |else |: )((?:{name})(?:<\w+>)?)\(", code, re.MULTILINE):
        end = past_brackets(code, found.end(1))
        if code.startswith(";", end):
            yield found.start(1), end


def line_of(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1
