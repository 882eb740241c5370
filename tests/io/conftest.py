import os
import resource
import subprocess

import pytest
from tensors import Seen

# A reader that believes a lying size runs into this and fails the test.
MEMORY_LIMIT = 2 << 30


class Refused(Exception):
    pass


class Engine:
    """strided::io, in a process that a crash would end."""

    def __init__(self, process):
        self.process = process

    def ask(self, *paths):
        self.process.stdin.write("\t".join(map(str, paths)) + "\n")
        self.process.stdin.flush()
        answer = self.process.stdout.readline()
        assert answer, f"the driver died on {paths}"
        if answer.startswith("error: "):
            assert any(f" {path}: " in answer for path in paths), answer
            assert "can't allocate" not in answer
            raise Refused(answer)
        return answer

    def load(self, path):
        return eval(self.ask(path), {"Seen": Seen})

    def convert(self, source, target):
        self.ask(source, target)

    def refusal(self, *paths):
        with pytest.raises(Refused) as caught:
            self.ask(*paths)
        return str(caught.value).split(": ", 2)[2]

    def accepts(self, path):
        try:
            self.ask(path)
        except Refused:
            return False
        return True


@pytest.fixture
def engine():
    with subprocess.Popen(
        [os.environ["IO_DRIVER"]],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"},
    ) as process:
        if "IO_DRIVER_IS_SANITIZED" not in os.environ:
            resource.prlimit(process.pid, resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
        yield Engine(process)
    assert process.returncode == 0
