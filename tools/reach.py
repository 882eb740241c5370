"""Shows what `stridecheck check` alone executes of the engine: its lines and its errors.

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

from cpp_text import FOLDERS, ROOT, calls, code_only, line_of, sources

BUILD = ROOT / "build-coverage"
PROGRAM = BUILD / "bin/stridecheck"
OUT = BUILD / "coverage"
THROWS = OUT / "throws.txt"
LEAST_SHARE = 0.95


def run_check(flags: list[str]) -> int:
    OUT.mkdir(exist_ok=True)
    THROWS.write_text("")
    for counters in BUILD.rglob("*.gcda"):
        counters.unlink()
    command = [str(PROGRAM), "check", "--out", str(BUILD / "stridecheck-report"), *flags]
    return subprocess.run(command, env={**os.environ, "STRIDED_THROWS": str(THROWS)}).returncode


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


def throwing_lines() -> set[tuple[str, int]]:
    # An address is where a call returns to, so the call itself is just before it.
    addresses = "\n".join(hex(int(word, 16) - 1) for word in set(THROWS.read_text().split()))
    places = subprocess.check_output(["addr2line", "-i", "-e", PROGRAM], input=addresses, text=True)
    return {(path, int(line)) for path, line in re.findall(r"(engine/src/\S+):(\d+)", places)}


def error_sites(text: str) -> Iterator[tuple[range, str]]:
    """The lines and the message of each statement that raises an error."""
    for start, end in calls(code_only(text), "require|fail"):
        message = "".join(re.findall(r'"((?:\\.|[^"\\])*)"', text[start:end]))
        yield range(line_of(text, start), line_of(text, end) + 1), message


def as_ranges(numbers: Iterable[int]) -> str:
    runs = groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])
    spans = ([number for _, number in run] for _, run in runs)
    return " ".join(f"{span[0]}-{span[-1]}" if span[1:] else str(span[0]) for span in spans)


def report_errors() -> None:
    thrown = throwing_lines()
    total = raised = 0
    print("\nErrors never raised:")
    for path in sources(ROOT, "*pp"):
        for lines, message in error_sites((ROOT / path).read_text()):
            total += 1
            if any((path, line) in thrown for line in lines):
                raised += 1
            else:
                print(f"  {path}:{lines[0]} {message}")
    print(f"{raised} of {total} errors raised")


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
    status = run_check(["--seed", options.seed, "--programs", options.programs, *others])
    if status > 1:
        return status
    report_errors()
    return status if report_lines() else 1


if __name__ == "__main__":
    sys.exit(main())
