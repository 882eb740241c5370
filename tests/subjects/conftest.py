import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
MARK = "STRIDECHECK_TEST_RUN"


def python(*arguments, flags=()):
    return shlex.join([sys.executable, "-B", *flags, *map(str, arguments)])


def faulty(**settings):
    arguments = [f"{key}={value}" for key, value in settings.items()]
    return python(HERE / "faulty_subject.py", *arguments, flags=["-S"])


def adapter(name, *flags):
    return python(ROOT / f"oracle/adapters/{name}_adapter.py", *flags)


def steps_of(finding):
    return finding["program"].removeprefix("import torch\n\n").splitlines()


class Checker:
    """Runs the program in one folder, with a mark that all its descendants inherit."""

    def __init__(self, folder):
        self.folder = folder

    def start(self, *arguments):
        return subprocess.Popen(
            [os.environ["STRIDECHECK"], *map(str, arguments)],
            cwd=self.folder,
            env={**os.environ, MARK: str(self.folder)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def run(self, *arguments):
        """Every run is also a test that it leaves no process behind."""
        process = self.start(*arguments)
        stdout, stderr = process.communicate()
        assert self.processes() == []
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def check(self, subject, *flags, seed=1, programs=40, jobs=1):
        length = ["--programs", programs] if programs else []
        return self.run(
            "check", "--subject-cmd", subject, "--seed", seed, "--jobs", jobs, *length, *flags
        )

    def report(self, folder="stridecheck-report"):
        return json.loads((self.folder / folder / "report.json").read_text())

    def findings(self):
        return self.report()["divergences"]

    def causes(self):
        return [(finding["op"], finding["facet"]) for finding in self.findings()]

    def processes(self):
        """The command lines of those that are alive."""
        mark = f"{MARK}={self.folder}\0".encode()
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            try:
                if mark in (process / "environ").read_bytes():
                    found.append((process / "cmdline").read_text().replace("\0", " ").strip())
            except OSError:
                continue
        return found


@pytest.fixture
def checker(tmp_path):
    return Checker(tmp_path)
