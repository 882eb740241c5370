import os
import subprocess

import pytest


@pytest.fixture
def run(tmp_path):
    """Runs `stridecheck run` on a script, given as text or bytes and named s.py."""

    def run_script(script, *flags):
        (tmp_path / "s.py").write_bytes(script.encode() if isinstance(script, str) else script)
        command = [os.environ["STRIDECHECK"], "run", "s.py", *flags]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    return run_script
