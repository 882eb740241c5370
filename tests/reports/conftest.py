import json
import os
import subprocess

import pytest


class Folder:
    """A report's folder, and what the program that wrote it printed."""

    def __init__(self, path, *command):
        self.path = path
        self.done = subprocess.run([*command, path], capture_output=True)

    def text(self, name):
        return (self.path / name).read_bytes().decode()

    @property
    def report(self):
        return json.loads(self.text("report.json"))


@pytest.fixture(scope="session")
def drive(tmp_path_factory):
    """Makes a report of a run that the driver names, or of a report.json as a dict or bytes."""

    def make(source, path=None):
        home = tmp_path_factory.mktemp("report")
        if not isinstance(source, str):
            text = json.dumps(source).encode() if isinstance(source, dict) else source
            source = home / "given.json"
            source.write_bytes(text)
        return Folder(path or home / "out", os.environ["REPORT_DRIVER"], source)

    return make


@pytest.fixture(scope="session")
def planted(drive):
    folder = drive("planted")
    assert folder.done.returncode == 0, folder.done.stderr
    return folder


@pytest.fixture(scope="session")
def clean(tmp_path_factory):
    flags = ["--seed", str(2**64 - 1), "--programs", "30", "--ops", "views,copy", "--out"]
    return Folder(tmp_path_factory.mktemp("clean"), os.environ["STRIDECHECK"], "check", *flags)


@pytest.fixture(scope="session")
def hostile(drive, planted):
    """A report with the planted hostile message in every field that holds someone else's text."""
    report = planted.report
    message = next(each["actual"] for each in report["divergences"] if "alert" in each["actual"])
    report.update(oracle=message, subject=message, command=message, notes=[message])
    report["left_out"]["ops"] = [message]
    report["divergences"][0].update(known=True, reason=message)
    report["coverage"]["messages"].append(message)
    return drive(report)
