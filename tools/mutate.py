"""Measures the power of `stridecheck check`: how many small faults in the engine does it catch?

Each mutant is one changed file in a copy of the engine, linked with the build's other objects.
Other flags, such as --jobs, go to `stridecheck check`. A run that was stopped goes on where it was.
"""

from __future__ import annotations

import argparse
import filecmp
import hashlib
import json
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from cpp_text import ROOT, sources
from mutants import Mutant, mutants_of, shuffled

BUILD = ROOT / "build"
PROGRAM = "bin/stridecheck"
WORK = BUILD / "mutate"
EQUIVALENT = ROOT / "tools/equivalent_mutants.txt"
LEAST_SCORE = 0.95

CAUGHT, SURVIVED, SAME_CODE, INVALID = "caught", "survived", "same object code", "does not compile"


class Workshop:
    """Builds and checks mutants with the commands that built the real program."""

    def __init__(self, check_flags: list[str]) -> None:
        self.check_flags = check_flags
        shutil.rmtree(WORK / "engine", ignore_errors=True)
        shutil.copytree(ROOT / "engine", WORK / "engine")
        listing = subprocess.check_output(["ninja", "-C", BUILD, "-t", "compdb-targets", PROGRAM])
        self.commands = json.loads(listing)

    def check(self, program: Path) -> dict[str, str]:
        report = WORK / "report"
        command = [str(program), "check", "--fail-fast", "--out", str(report), *self.check_flags]
        run = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if run.returncode not in (0, 1):
            sys.exit(f"mutate: {shlex.join(command)} ended with {run.returncode}\n{run.stderr}")
        found = json.loads((report / "report.json").read_text())
        if run.returncode == 0:
            return {"verdict": SURVIVED, "detail": f"{found['programs']} programs"}
        first = found["divergences"][0]
        detail = f"{first['op']}, {first['facet']}, within {found['programs']} programs"
        return {"verdict": CAUGHT, "detail": detail}

    def try_out(self, mutant: Mutant) -> dict[str, str]:
        step = next(each for each in self.commands if each["file"] == str(ROOT / mutant.path))
        command = step["command"].replace(str(ROOT / "engine"), str(WORK / "engine"))
        built = WORK / "mutant.o"
        source = WORK / mutant.path
        text = source.read_text()
        source.write_text(mutant.apply(text))
        compiled = _shell(command.replace(step["output"], shlex.quote(str(built))) + " -w")
        source.write_text(text)
        if not compiled:
            return {"verdict": INVALID, "detail": ""}
        if filecmp.cmp(built, BUILD / step["output"], shallow=False):
            return {"verdict": SAME_CODE, "detail": ""}
        # Ahead of the engine's archive, the object keeps its original from being linked.
        link = next(each["command"] for each in self.commands if each["output"] == PROGRAM)
        program = WORK / "stridecheck"
        if not _shell(link.replace(f"-o {PROGRAM}", shlex.join([str(built), "-o", str(program)]))):
            return {"verdict": INVALID, "detail": ""}
        return self.check(program)


def _shell(command: str) -> bool:
    return subprocess.run(command, shell=True, cwd=BUILD, capture_output=True).returncode == 0


class Journal:
    """Results by name, each on disk as soon as it is known."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.results: dict[str, dict[str, str]] = {}
        if path.exists():
            self.results = json.loads(path.read_text())

    def result(self, name: str, find: Callable[[], dict[str, str]]) -> dict[str, str]:
        if name not in self.results:
            self.results[name] = find()
            draft = self.path.with_suffix(".draft")
            draft.write_text(json.dumps(self.results, indent=1))
            draft.replace(self.path)
        return self.results[name]


def judged_equivalent(text: str) -> set[str]:
    return {line.split()[0] for line in text.splitlines() if line.strip() and line[0] != "#"}


def summary(verdicts: dict[str, str], equivalent: Iterable[str]) -> tuple[str, bool]:
    """The figures in words, and whether the score is high enough."""
    counts = Counter(verdicts.values())
    excused = sum(verdicts.get(name) == SURVIVED for name in equivalent)
    faulty = counts[CAUGHT] + counts[SURVIVED] - excused
    score = counts[CAUGHT] / faulty if faulty else 0
    text = (
        f"{counts[CAUGHT] + counts[SURVIVED]} mutants ran: {counts[CAUGHT]} caught, "
        f"{excused} judged equivalent, {counts[SURVIVED] - excused} missed\n"
        f"not run: {counts[SAME_CODE]} with the same object code, "
        f"{counts[INVALID]} that do not compile\n"
        f"score: {counts[CAUGHT]} of {faulty}, {score:.1%}"
    )
    return text, score >= LEAST_SCORE


def main() -> int:
    parser = argparse.ArgumentParser("./dev mutate", description=__doc__, allow_abbrev=False)
    parser.add_argument("--seed", type=int, default=1, help="of the sample and of the programs")
    parser.add_argument("--mutants", type=int, default=100, help="how many to run")
    parser.add_argument("--programs", help="for each mutant, in place of 10 s: repeatable")
    parser.add_argument("--only", nargs="+", metavar="ID", help="these in place of a sample")
    options, others = parser.parse_known_args()
    length = ["--programs", options.programs] if options.programs else ["--time", "10"]
    flags = ["--seed", str(options.seed), *length, *others]

    workshop = Workshop(flags)
    texts = {path: (WORK / path).read_text() for path in sources(WORK, "*.cpp")}
    mutants = [mutant for path, text in texts.items() for mutant in mutants_of(path, text)]
    print(f"{len(mutants)} possible mutants in {len(texts)} files", flush=True)
    if options.only:
        mutants = [mutant for mutant in mutants if mutant.id in options.only]
        if unknown := set(options.only) - {mutant.id for mutant in mutants}:
            parser.error(f"there is no mutant {', '.join(sorted(unknown))}")

    # Results hold for one program and one way to run it.
    key = hashlib.sha256((BUILD / PROGRAM).read_bytes() + shlex.join(flags).encode())
    journal = Journal(WORK / f"{key.hexdigest()[:16]}.json")
    if journal.result("original", lambda: workshop.check(BUILD / PROGRAM))["verdict"] == CAUGHT:
        sys.exit(f"mutate: the engine diverges as it is; see ./dev check {shlex.join(flags)}")

    verdicts: dict[str, str] = {}
    for mutant in shuffled(mutants, options.seed):
        if sum(each in (CAUGHT, SURVIVED) for each in verdicts.values()) == options.mutants:
            break
        result = journal.result(mutant.id, partial(workshop.try_out, mutant))
        verdicts[mutant.id] = result["verdict"]
        outcome = ": ".join(filter(None, result.values()))
        print(f"{mutant.id} {mutant.path}:{mutant.line} {mutant.kind}, {outcome}", flush=True)
        if result["verdict"] == SURVIVED:
            print(f"    {mutant.show(texts[mutant.path])}", flush=True)
    text, passed = summary(verdicts, judged_equivalent(EQUIVALENT.read_text()))
    print(f"\n{text}")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
