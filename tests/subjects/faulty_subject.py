"""The tiny subject with mistakes: faulty_subject.py [OP=FAULT | greeting=EDIT | reply=EDIT]...

An EDIT is a Python statement that changes `reply`, or sets `line` to what is written instead.
"""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "examples"))

import tiny_subject as tiny  # noqa: E402


def crash():
    print("about to fall over", file=sys.stderr, flush=True)
    os.kill(os.getpid(), signal.SIGSEGV)


def hoard():
    kept = []
    for _ in range(1024):
        kept.append(b"x" * (1 << 20))
    time.sleep(600)


def leave_an_orphan():
    subprocess.run("sleep 600 &", shell=True, start_new_session=True, check=True)


def misbehave(fault, real, x):
    """Most faults need a size of 3, so that there is one least program to shrink to."""
    result = real(x)
    if fault == "copies":
        return tiny.Tensor(result.shape, result.items.copy())
    if fault == "flattens":
        return tiny.Tensor([len(result.items)], result.items)
    if not x.items or max(x.shape, default=0) < 3:
        return result
    if fault == "miscounts":
        result.items[2] = 0 if result.items[2] else 1
    elif fault == "scribbles":
        x.items[2] = 0 if x.items[2] else 1
    elif fault == "refuses":
        raise RuntimeError(f"cannot take {len(x.items)} elements of shape {x.shape}")
    elif fault == "points":
        raise RuntimeError(f"{x.shape} at {hex(id(x))} in {os.getcwd()}/{os.getpid()}.cpp")
    elif fault == "chatters":
        print("noise " * 20000, file=sys.stderr)
    elif fault == "crashes":
        crash()
    elif fault == "litters":
        leave_an_orphan()
        crash()
    elif fault == "exits":
        sys.exit(7)
    elif fault == "hangs":
        time.sleep(600)
    elif fault == "hoards":
        hoard()
    return result


def main():
    settings = dict(argument.split("=", 1) for argument in sys.argv[1:])
    for op in settings.keys() & tiny.OPS.keys():
        tiny.OPS[op] = lambda x, fault=settings[op], real=tiny.OPS[op]: misbehave(fault, real, x)
    for text in sys.stdin:
        request = json.loads(text)
        scope = {**globals(), "request": request, "reply": tiny.answer(request), "line": None}
        exec(settings.get("greeting" if "protocol" in request else "reply", ""), scope)
        print(scope["line"] or json.dumps(scope["reply"]), flush=True)


main()
