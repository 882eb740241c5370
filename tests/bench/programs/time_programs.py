"""Times the checker, scripts, printing, reports and start-up: python time_programs.py BIN_FOLDER.

Times are the processor's, except for --jobs, and each of ours is the best of a few runs.
Start-up is left out, except where a row says otherwise.
"""

import contextlib
import io
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import with_hypothesis

BIN = Path(sys.argv[1]).resolve()
STRIDECHECK = BIN / "stridecheck"
RUNS = 3
PROGRAMS = 20_000

SCRIPTS = {
    "Parse and run 50,000 lines of views": "x = torch.arange(24).view(2, 3, 4)\n"
    + "".join(f"x = x.transpose({i % 3}, {(i + 1) % 3})[:, :, 0:]\n" for i in range(50_000))
    + "print(x.stride())\n",
    "Print a 3x4 tensor 25,000 times": "x = torch.arange(12).view(3, 4) / 7\n"
    + "print(x)\n" * 25_000,
    "Print a 1000x1000 tensor 10,000 times": "x = torch.arange(1000000).view(1000, 1000) / 7\n"
    + "print(x)\n" * 10_000,
}


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(*command):
    """The command's time and what it printed. Status 1 only says that there were findings."""
    before = children_seconds()
    result = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if result.returncode not in (0, 1):
        sys.exit(f"{command} failed: {result.stderr}")
    return children_seconds() - before, result.stdout


def best(*command):
    return min(run(*command) for _ in range(RUNS))


def check(programs, jobs, ops=()):
    """The best processor time and elapsed time of a check, and its number of steps."""
    flags = ["--seed", 1, "--programs", programs, "--jobs", jobs]
    flags += ["--ops", ",".join(ops)] if ops else []
    runs = []
    for _ in range(RUNS):
        seconds, _ = run(STRIDECHECK, "check", *flags, "--out", "report")
        report = json.loads(Path("report/report.json").read_text())
        runs.append((seconds, report["seconds"], report["steps"]))
    return [min(column) for column in zip(*runs)]


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def time_checker():
    print(
        "| `check --jobs 1` | Steps a second | In LibTorch | In the engine | In calls that raise |"
    )
    print("|---|--:|--:|--:|--:|")
    start_up = check(1, 1)[0]
    as_hypothesis = f"{len(with_hypothesis.ARGUMENTS)} view ops"
    choices = {as_hypothesis: with_hypothesis.ARGUMENTS, "All view ops": ["views"], "All ops": []}
    rates = {}
    for label, ops in choices.items():
        seconds, elapsed, steps = check(PROGRAMS, 1, ops)
        rates[label] = steps / (seconds - start_up)
        shares = run(BIN / "call_shares", 1, PROGRAMS, *ops)[1].split()
        row(label, f"{rates[label]:,.0f}", *(f"{float(share):.0%}" for share in shares))

    print("\n| Program | stridecheck | Peer | Ratio |\n|---|--:|---|--:|")
    ours, theirs = rates[as_hypothesis], with_hypothesis.steps_per_second(300)
    row(
        f"`check --jobs 1`, {as_hypothesis}",
        f"{ours:,.0f} steps/s",
        f"Hypothesis: {theirs:,.0f}",
        f"{ours / theirs:.0f}x",
    )
    on_two = check(PROGRAMS, 2)[1]
    row(
        "`check --jobs 2`, all ops",
        f"{steps / on_two:,.0f} steps/s",
        f"`--jobs 1`: {steps / elapsed:,.0f}",
        f"{elapsed / on_two:.2f}x",
    )


def compare_times(label, ours, peer, theirs):
    row(label, f"{1000 * ours:.0f} ms", f"{peer}: {1000 * theirs:.0f} ms", f"{theirs / ours:.1f}x")


def time_scripts():
    script = Path("script.py")
    script.write_text("import torch\n")
    start_up = best(STRIDECHECK, "run", script)[0]
    compare_times("Start-up", start_up, "`import torch`", best(sys.executable, script)[0])
    for label, body in SCRIPTS.items():
        script.write_text("import torch\n" + body)
        seconds, printed = best(STRIDECHECK, "run", script)
        start = time.process_time()
        with contextlib.redirect_stdout(io.StringIO()) as expected:
            exec(script.read_text(), {})
        theirs = time.process_time() - start
        if printed != expected.getvalue():
            sys.exit(f"{label}: the output differs from Python's")
        compare_times(label, seconds - start_up, "Python", theirs)


def time_reports():
    run(BIN / "report_driver", "reworded", "findings")
    count = len(json.loads(Path("findings/report.json").read_text())["divergences"])
    seconds = best(BIN / "report_driver", "findings/report.json", "again")[0]
    label = f"Read a report of {count} findings and write every format, start-up included"
    row(label, f"{1000 * seconds:.0f} ms", "", "")


with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    time_checker()
    time_scripts()
    time_reports()
print()
