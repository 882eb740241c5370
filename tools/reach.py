"""Shows what `stridecheck check` alone executes of the engine: its lines and its errors.

It fails if too few lines ran, or if an error is raised neither by `check` nor by a test.
Other flags, such as --jobs, go to `stridecheck check`.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from cpp_text import FOLDERS, ROOT, calls, code_only, line_of, sources

BUILD = ROOT / "build-coverage"
PROGRAM = BUILD / "bin/stridecheck"
OUT = BUILD / "coverage"
THROWS = OUT / "throws.txt"
LEAST_SHARE = 0.95


Places = set[tuple[str, int]]


def run(program: Path, *arguments: str | Path, quiet: bool = False) -> tuple[int, Places]:
    """The program's status, and the lines of the engine from which it raised an error."""
    THROWS.write_text("")
    environment = {**os.environ, "STRIDED_THROWS": str(THROWS)}
    status = subprocess.run([program, *arguments], env=environment, capture_output=quiet).returncode
    # An address is where a call returns to, so the call itself is just before it.
    addresses = "\n".join(hex(int(word, 16) - 1) for word in set(THROWS.read_text().split()))
    places = subprocess.check_output(["addr2line", "-i", "-e", program], input=addresses, text=True)
    found = re.findall(r"(engine/src/\S+):(\d+)", places)
    return status, {(path, int(line)) for path, line in found}


def raised_by_tests() -> Places:
    """By the calls that only C++ can make, and the scripts for which LibTorch is no reference."""
    runs = [run(BUILD / f"bin/{suite}_tests", quiet=True) for suite in ("engine", "interop")]
    for script in (ROOT / "tests/corpus/safer").glob("*.py"):
        runs.append(run(PROGRAM, "run", script, quiet=True))
    return {place for _, places in runs for place in places}


def executed_lines() -> dict[str, dict[int, bool]]:
    """For each file and each line that has code, whether any instance of that code ran."""
    filters = [f"--filter={folder}/" for folder in FOLDERS]
    outputs = [f"--json={OUT}/lines.json", f"--html-details={OUT}/index.html"]
    # A function is compiled once for each vector target, and a hot line may run billions of times.
    tolerances = ["--merge-mode-functions=merge-use-line-min", "--gcov-suspicious-hits-threshold=0"]
    subprocess.run(["gcovr", *filters, *outputs, *tolerances, str(BUILD)], cwd=ROOT, check=True)
    files: dict[str, dict[int, bool]] = {}
    for file in json.loads((OUT / "lines.json").read_text())["files"]:
        lines = files.setdefault(file["file"], {})
        for line in file["lines"]:
            lines[line["line_number"]] = lines.get(line["line_number"], False) or line["count"] > 0
    return files


def error_sites(text: str) -> Iterator[tuple[range, str]]:
    """The lines and the message of each statement that raises an error."""
    for start, end in calls(code_only(text), "require|fail"):
        message = "".join(re.findall(r'"((?:\\.|[^"\\])*)"', text[start:end]))
        yield range(line_of(text, start), line_of(text, end) + 1), message


def as_ranges(numbers: Iterable[int]) -> str:
    runs = groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])
    spans = ([number for _, number in run] for _, run in runs)
    return " ".join(f"{span[0]}-{span[-1]}" if span[1:] else str(span[0]) for span in spans)


def report_errors(by_check: Places, by_tests: Places) -> bool:
    groups: dict[str, list[str]] = {"check": [], "tests alone": [], "nothing": []}
    for path in sources(ROOT, "*pp"):
        for lines, message in error_sites((ROOT / path).read_text()):
            places = {(path, line) for line in lines}
            by = "check" if places & by_check else "tests alone" if places & by_tests else "nothing"
            groups[by].append(f"  {path}:{lines[0]} {message}")
    print(f"\n{len(groups['check'])} of {sum(map(len, groups.values()))} errors raised by check")
    for by in ("tests alone", "nothing"):
        print(f"{len(groups[by])} raised by {by}", *groups[by], sep="\n")
    return not groups["nothing"]


def report_lines() -> bool:
    files = executed_lines()
    print("\nLines never executed:")
    for path, lines in sorted(files.items()):
        if missed := [number for number, ran in lines.items() if not ran]:
            print(f"  {path} {as_ranges(missed)}")
    for folder in (*FOLDERS, "engine/src"):
        ran = [ran for path in files if path.startswith(folder) for ran in files[path].values()]
        print(f"{sum(ran)} of {len(ran)} lines executed, {sum(ran) / len(ran):.1%}, in {folder}")
    print(f"Line by line: {OUT}/index.html")
    return sum(ran) >= LEAST_SHARE * len(ran)


def main() -> int:
    parser = argparse.ArgumentParser("./dev coverage", description=__doc__, allow_abbrev=False)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--programs", default="200000")
    options, others = parser.parse_known_args()
    OUT.mkdir(exist_ok=True)
    for counters in BUILD.rglob("*.gcda"):
        counters.unlink()
    flags = ["--seed", options.seed, "--programs", options.programs, *others]
    status, by_check = run(PROGRAM, "check", "--out", BUILD / "stridecheck-report", *flags)
    if status > 1:
        return status
    # The lines are counted before the tests add theirs.
    has_enough_lines = report_lines()
    has_every_error = report_errors(by_check, raised_by_tests())
    return status if has_enough_lines and has_every_error else 1


if __name__ == "__main__":
    sys.exit(main())
