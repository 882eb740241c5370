"""The program as people run it."""

import json
import os
import pty
import re
import shlex
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

PROGRAM = os.environ["STRIDECHECK"]
ROOT = Path(__file__).parents[2]
UNDEFINED = sorted((ROOT / "tests/corpus/undefined").glob("*.py"))


def stridecheck(*arguments, cwd):
    command = [PROGRAM, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd, check=False)


def report_in(folder):
    return json.loads((folder / "stridecheck-report/report.json").read_text())


def test_check_prints_its_seed_and_writes_a_report_that_repeats(tmp_path):
    done = stridecheck("check", "--time", 0.5, cwd=tmp_path)
    first = report_in(tmp_path)
    assert done.stderr == ""
    assert f"seed {first['seed']}" in done.stdout
    assert first["format_version"] == 1
    assert first["programs"] > 0

    stridecheck(*shlex.split(first["command"])[1:], "--jobs", 3, cwd=tmp_path)
    again = report_in(tmp_path)
    for field in ("seed", "programs", "steps", "undefined_steps", "ops", "coverage"):
        assert again[field] == first[field]


def test_every_op_succeeds_and_every_op_that_can_fail_does(tmp_path):
    done = stridecheck("check", "--seed", 2, "--programs", 40000, cwd=tmp_path)
    report = report_in(tmp_path)
    assert (done.returncode, report["divergences"]) == (0, [])
    assert report["undefined_steps"] < 0.02 * report["steps"]
    assert [op for op, count in report["ops"].items() if count["ok"] == 0] == []
    never_failed = {op for op, count in report["ops"].items() if count["error"] == 0}
    infallible = set((Path(__file__).parent / "infallible_ops.txt").read_text().split())
    # Some fail only on rare operands, such as zero_ on an expanded tensor with the conj bit.
    for op in sorted(never_failed - infallible):
        stridecheck(
            "check", "--seed", 2, "--programs", 3000, "--ops", f"{op},conj,expand", cwd=tmp_path
        )
        assert report_in(tmp_path)["ops"][op]["error"] > 0, op


def test_ops_limits_what_is_tested(tmp_path):
    stridecheck("check", "--ops", "narrow, copy_", "--programs", 300, cwd=tmp_path)
    ops = report_in(tmp_path)["ops"]
    assert ops["narrow"]["ok"] > 0 and ops["copy_"]["ok"] > 0 and ops["tensor"]["ok"] > 0
    assert "permute" not in ops


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "check, "),
        (["chek"], "check, "),
        (["check", "--sed", "1"], "--seed, --programs"),
        (["check", "--seed", "-1"], "--seed: '-1' is not a whole number"),
        (["check", "--programs", "0"], "from 1 to"),
        (["check", "--time", "nan"], "'nan' is not a number"),
        (["check", "--time", "1", "--programs", "1"], "not both"),
        (["check", "--jobs", "many"], "--jobs"),
        (["check", "--ops", "veiw"], "Families: factory, views"),
        (["check", "--ignore", "stride"], "Facets: values, sharing"),
        (["check", "--out", "/dev/null/report"], "/dev/null/report"),
        (["sweep", "--depth", "deep"], "neither quick nor full"),
        (["sweep", "--ops", "add"], "is a view op"),
        (["replay"], "FILE"),
        (["replay", "missing.py"], "missing.py"),
    ],
)
def test_bad_usage_names_the_cause_and_the_choices(tmp_path, arguments, said):
    done = stridecheck(*arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert said in done.stderr


def test_a_terminal_shows_progress_and_ctrl_c_still_writes_the_report(tmp_path):
    ours, theirs = pty.openpty()
    command = [PROGRAM, "check", "--time", "600"]
    run = subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=theirs, cwd=tmp_path, start_new_session=True
    )
    os.close(theirs)
    shown = b""
    while not re.search(rb"[1-9][\d,]* programs", shown):
        shown += os.read(ours, 1024)
    os.killpg(run.pid, signal.SIGINT)
    assert b"interrupted" in run.communicate(timeout=60)[0].lower()
    report = report_in(tmp_path)
    assert report["interrupted"] and report["programs"] > 0
    with pytest.raises(ProcessLookupError):
        for _ in range(100):
            os.killpg(run.pid, 0)
            time.sleep(0.05)


def test_a_sweep_runs_the_cases_that_it_prints_and_its_shards_add_up(tmp_path):
    done = stridecheck("sweep", "--ops", "narrow", cwd=tmp_path)
    whole = report_in(tmp_path)
    cases = int(re.search(r"^narrow +(\d+) ", done.stdout, re.M)[1])
    assert "start: -1 to S" in done.stdout
    assert list(whole["ops"]) == ["narrow"]
    assert min(whole["ops"]["narrow"].values()) > 0
    assert sum(whole["ops"]["narrow"].values()) == cases

    for shard in (1, 2):
        stridecheck(
            "sweep", "--ops", "narrow", "--shard", f"{shard}/2", "--out", shard, cwd=tmp_path
        )
    assert stridecheck("merge", 1, 2, cwd=tmp_path).returncode == 0
    merged = report_in(tmp_path)
    for field in ("command", "programs", "steps", "ops", "coverage"):
        assert merged[field] == whole[field]


def test_replay_passes_the_basic_scripts(tmp_path):
    scripts = sorted((ROOT / "tests/corpus/basics").glob("*.py"))
    done = stridecheck("replay", *scripts, cwd=tmp_path)
    report = report_in(tmp_path)
    assert (done.returncode, report["programs"], report["notes"]) == (0, len(scripts), [])
    assert report["ops"]["view"]["error"] > 0


def test_replay_passes_results_on_which_libtorch_disagrees_with_itself(tmp_path):
    scripts = sorted((ROOT / "tests/corpus/tolerated").glob("*.py"))
    done = stridecheck("replay", *scripts, cwd=tmp_path)
    assert (done.returncode, report_in(tmp_path)["programs"]) == (0, len(scripts))


def test_a_view_that_overlaps_itself_is_compared_in_little_memory(tmp_path):
    (tmp_path / "wide.py").write_text("import torch\ntorch.empty_strided((7665, 7665), (33, 1))\n")
    command = [PROGRAM, "replay", "wide.py"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    assert usage.ru_maxrss < 500_000


def test_replay_refuses_a_bad_script_with_its_place(tmp_path):
    (tmp_path / "bad.py").write_text("import torch\nx = torch.zeros(2).veiw(2)\n")
    done = stridecheck("replay", "bad.py", cwd=tmp_path)
    assert done.returncode == 2
    assert re.search(r"bad\.py:2:\d+: .*veiw", done.stderr)


def test_replay_says_where_it_stopped_comparing(tmp_path):
    (tmp_path / "stops.py").write_text("import torch\ntorch.arange(4)[:: 2**63 - 1].t()\n")
    assert (
        "stops.py: compared only up to call 2"
        in stridecheck("replay", "stops.py", cwd=tmp_path).stdout
    )


def test_output_that_cannot_be_written_is_an_error():
    with open("/dev/full", "w") as full:
        done = subprocess.run([PROGRAM, "ops"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert "No space left" in done.stderr


def test_no_process_leaves_its_openmp_file_behind(tmp_path):
    process = subprocess.Popen([PROGRAM, "check", "--time", "2", "--jobs", "2"], cwd=tmp_path)
    files = set()
    while process.poll() is None:
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        for pid in [process.pid, *children]:
            files.update(Path("/dev/shm").glob(f"__KMP_REGISTERED_LIB_{pid}_*"))
        time.sleep(0.05)
    assert len(files) >= 2
    assert not [file for file in files if file.exists()]


def test_the_op_reference_is_what_the_op_table_gives(tmp_path):
    page = stridecheck("ops", "--markdown", cwd=tmp_path).stdout
    assert page == (ROOT / "docs/ops.md").read_text()
    assert re.search(r"^narrow +views +exact$", stridecheck("ops", cwd=tmp_path).stdout, re.M)


def test_every_undefined_rule_has_a_script(tmp_path):
    page = stridecheck("ops", "--markdown", cwd=tmp_path).stdout
    table = page.split("## Undefined rules")[1].split("\n## ")[0]
    assert set(re.findall(r"^\| ([a-z][\w-]+) \|", table, re.M)) == {
        script.stem for script in UNDEFINED
    }


@pytest.mark.parametrize("script", UNDEFINED, ids=lambda script: script.stem)
def test_libtorch_still_misbehaves_where_a_rule_says_so(tmp_path, script):
    done = stridecheck("run", script, "--on", "libtorch", cwd=tmp_path)
    if script.read_text().startswith("# Crashes"):
        assert done.returncode < 0
    elif script.stem == "unknown-dtype":
        assert "ComplexHalf" in done.stderr
    else:
        assert done.returncode == 0, done.stderr
    assert stridecheck("replay", script, cwd=tmp_path).returncode == 0
    assert script.stem in report_in(tmp_path)["coverage"]["undefined"]


def test_dev_says_what_to_install_when_there_is_no_conda(tmp_path):
    for name in ("dev", "environment.yml"):
        shutil.copy(ROOT / name, tmp_path)
    tools = tmp_path / "tools"
    tools.mkdir()
    for tool in ("bash", "dirname", "cmp"):
        (tools / tool).symlink_to(shutil.which(tool))
    done = subprocess.run(
        [tmp_path / "dev", "check"],
        env={"PATH": str(tools)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 2
    assert "Install micromamba" in done.stderr
