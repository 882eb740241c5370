"""Every small faulty change that can be made to a source file, and seeded samples of them."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from cpp_text import calls, code_only, line_of, past_brackets

# clang-format puts spaces round a binary operator, and none round a template's brackets.
_OPERATORS = {
    "flipped comparison": {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"},
    "off by one": {"<": "<=", "<=": "<", ">": ">=", ">=": ">"},
    "wrong operator": {
        **{"+": "-", "-": "+", "*": "+", "/": "*", "%": "/", "&&": "||", "||": "&&"},
        **{"+=": "-=", "-=": "+=", "*=": "+="},
    },
}
_OPPOSITES = {"true": "false", "false": "true", "std::min": "std::max", "std::max": "std::min"}

Edit = tuple[str, int, int, str]


@dataclass(frozen=True)
class Mutant:
    #: Stays the same while the changed lines do, whatever happens to the rest of the file.
    id: str
    path: str
    line: int
    kind: str
    start: int
    end: int
    replacement: str

    def apply(self, text: str) -> str:
        return text[: self.start] + self.replacement + text[self.end :]

    def show(self, text: str) -> str:
        return _marked(text, self.start, self.end, self.replacement)


def _marked(text: str, start: int, end: int, replacement: str) -> str:
    """The changed lines as one, with the change written as `git diff --word-diff` does."""
    before = text[text.rfind("\n", 0, start) + 1 : start]
    after = text[end:].partition("\n")[0]
    return " ".join(f"{before}[-{text[start:end]}-]{{+{replacement}+}}{after}".split())


def _past_term(code: str, at: int) -> int:
    """The end of the product, quotient or single operand that starts at `at`."""
    part = re.compile(r"[\w.]+|::|->|<\w+>| [*/%] ")
    while True:
        if code[at] in "([{":
            at = past_brackets(code, at)
        elif found := part.match(code, at):
            at = found.end()
        else:
            return at


def _edits(code: str) -> Iterator[Edit]:
    for found in re.finditer(r"(?<=\S )[-+*/%<>=!&|]+(?=\s)", code):
        for kind, swaps in _OPERATORS.items():
            if found[0] in swaps:
                yield kind, found.start(), found.end(), swaps[found[0]]
    for found in re.finditer(r"(?<=\S) [-+] (?=[\w(])", code):
        yield "dropped term", found.start(), _past_term(code, found.end()), ""
    for found in re.finditer(r"(?<![\w.'])(?<!\de[-+])(?<!\dp[-+])\d+(?![\w.'])", code):
        yield "off by one", found.start(), found.end(), str(int(found[0]) + 1)
    for found in re.finditer(rf"\b(?:{'|'.join(_OPPOSITES)})\b", code):
        yield "opposite", found.start(), found.end(), _OPPOSITES[found[0]]
    for start, end in calls(code, r"require\w*|check\w*"):
        yield "dropped check", start, end, "(void)0"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def mutants_of(path: str, text: str) -> Iterator[Mutant]:
    seen: Counter[str] = Counter()
    for kind, start, end, replacement in _edits(code_only(text)):
        change = _marked(text, start, end, replacement)
        seen[change] += 1
        name = _digest(f"{path} {change} {seen[change]}")
        yield Mutant(name, path, line_of(text, start), kind, start, end, replacement)


def shuffled(mutants: Iterable[Mutant], seed: int) -> list[Mutant]:
    """In an order where any two keep their places when others come or go."""
    return sorted(mutants, key=lambda mutant: _digest(f"{seed} {mutant.id}"))
