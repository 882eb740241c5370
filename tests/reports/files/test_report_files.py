import json
import os
import pty
import re
import runpy
import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

import jsonschema
import pytest
import torch

ROOT = Path(__file__).parents[3]
SCHEMA = json.loads((ROOT / "docs/report.schema.json").read_text())
FILES = ["report.json", "report.html", "junit.xml", "summary.md"]
CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\uffff]")


def stridecheck(*arguments, cwd):
    command = [os.environ["STRIDECHECK"], *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")


def reproducers(folder):
    return sorted((folder.path / "reproducers").iterdir())


def results(folder):
    """Each JUnit case's name, and the element in it, if any."""
    cases = ET.parse(folder.path / "junit.xml").iter("testcase")
    return {case.get("name"): case.find("*") for case in cases}


def verdicts(folder):
    terminal = folder.done.stdout.decode().splitlines()[-1]
    summary = folder.text("summary.md").removeprefix("## ")
    page = re.search(r'"verdict":"(\w+)"', folder.text("report.html"))[1]
    return {terminal.split(":")[0], summary.split(":")[0], page}


def test_reports_follow_the_schema(clean, planted, hostile):
    for folder in (clean, planted, hostile):
        jsonschema.validate(folder.report, SCHEMA)
    assert set(planted.report) == set(SCHEMA["required"])
    assert set(planted.report["divergences"][0]) == set(SCHEMA["$defs"]["finding"]["required"])


def test_every_format_says_how_to_repeat_the_run(planted):
    texts = [planted.text(name) for name in FILES]
    for text in [*texts, planted.done.stdout.decode(), reproducers(planted)[0].read_text()]:
        for field in ("oracle", "subject", "command"):
            assert planted.report[field] in text


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_reproducers_pass_under_pytorch(drive, planted, hostile):
    paths = reproducers(planted) + reproducers(hostile) + reproducers(drive("reworded"))
    assert len(paths) > 100
    for path in paths:
        runpy.run_path(path)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_reproducers_assert_pytorchs_values_in_every_family(drive, tmp_path):
    folder = drive("miscomputed")
    found = [each for each in folder.report["divergences"] if each["facet"] == "values"]
    paths = [folder.path / f"reproducers/{each['id']}.py" for each in found]
    page = json.loads(re.search(r'id="data">(.*?)</script>', folder.text("report.html"), re.S)[1])
    families = {page["words"]["families"][each["op"]] for each in found}
    assert families >= {"copy", "elementwise", "indexing", "linalg", "random", "reduction", "shape"}
    for path in paths:
        torch.manual_seed(1234)
        runpy.run_path(path)
    done = stridecheck("replay", *paths, cwd=tmp_path)
    assert (done.returncode, "note:" in done.stdout) == (0, False), done.stdout + done.stderr


def test_reproducers_replay(hostile, tmp_path):
    done = stridecheck("replay", *reproducers(hostile), cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "note:" not in done.stdout


def test_hostile_text_stays_text(hostile):
    names = ["junit.xml", "summary.md", *reproducers(hostile)]
    terminal = hostile.done.stdout.decode()
    for text in [terminal, *map(hostile.text, names)]:
        assert not CONTROL.search(text)
    assert not re.search(r"^\s*::", terminal, re.M)
    assert (
        "<script>alert(1)</script><!-- <img src=x> ]]> &amp;" in results(hostile)["unsqueeze"].text
    )
    assert "<script>alert" not in hostile.text("report.html")
    assert "\x1b[2J\x01\0\ufffd" in hostile.report["subject"]


def test_a_subjects_message_need_not_be_utf8(tmp_path):
    (tmp_path / "adapter.py").write_text(
        f"import sys; sys.path.append({str(ROOT / 'oracle/adapters')!r})\n"
        "import numpy_adapter\n"
        "def refuse(x): raise ValueError('RAW \\udcff ]]>')\n"
        "numpy_adapter.CALLS['ravel'] = refuse\n"
        "numpy_adapter.serve(numpy_adapter.NumPy)\n"
    )
    (tmp_path / "s.py").write_text("import torch\ntorch.zeros(2).ravel()\n")
    subject = rf"'{sys.executable}' -B adapter.py | sed -u 's/RAW/\xc3\xa9\xff/'"
    done = stridecheck("replay", "s.py", "--subject-cmd", subject, "--out", ".", cwd=tmp_path)
    assert done.returncode == 1, done.stderr
    message = "ValueError: \xe9\ufffd \\udcff ]]>"
    assert message in done.stdout
    assert message in ET.parse(tmp_path / "junit.xml").find(".//failure").text


def test_hostile_text_starts_no_markdown(hostile):
    fence, prose = None, []
    for line in hostile.text("summary.md").split("\n"):
        ticks = re.match(r" {0,3}(`{3,})(\w*)$", line)
        if fence is None and ticks:
            fence = ticks[1]
        elif fence is None:
            prose.append(re.sub(r"\\.|`[\w./]+`", "", line))
        elif ticks and not ticks[2] and len(ticks[1]) >= len(fence):
            fence = None
    assert fence is None
    assert not re.search("[<>`&]", "".join(prose))
    assert {line.count("|") for line in prose} == {0, 6}


def test_junit_has_a_case_for_each_op(planted):
    report = planted.report
    diverging = {finding["op"] for finding in report["divergences"]}
    found = results(planted)
    assert set(found) == set(report["ops"])
    idle = {op for op, count in report["ops"].items() if count == {"ok": 0, "error": 0}}
    tags = {op: result.tag for op, result in found.items() if result is not None}
    assert tags == {**dict.fromkeys(diverging, "failure"), **dict.fromkeys(idle, "skipped")}
    suite = ET.parse(planted.path / "junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == (str(len(found)), str(len(diverging)))


def test_a_run_passes_if_all_its_findings_are_known(drive, planted):
    report = planted.report
    for finding in report["divergences"]:
        finding.update(known=True, reason="by design")
    folder = drive(report)
    assert (verdicts(planted), verdicts(folder)) == ({"FAIL"}, {"PASS"})
    assert {result.tag for result in results(folder).values() if result is not None} == {"skipped"}
    assert "by design" in results(folder)["detach"].get("message")
    assert "by design" in folder.text("summary.md")
    assert b"by design" in folder.done.stdout


def test_an_interrupted_run_is_no_pass(drive, clean):
    folder = drive({**clean.report, "interrupted": True})
    assert (verdicts(clean), verdicts(folder)) == ({"PASS"}, {"INCOMPLETE"})
    assert results(folder)["complete"].tag == "error"


def test_every_format_says_what_was_left_out_or_fixed(drive, clean):
    left_out = {"ops": ["noop"], "dtypes": ["bfloat16"], "facets": ["sharing"]}
    fixed = [{"id": "0123456789ab", "op": "view"}]
    changes = {"left_out": left_out, "fixed": fixed, "ignored_facets": ["offset"], "shard_count": 4}
    folder = drive({**clean.report, **changes})
    for text in [folder.done.stdout.decode(), *map(folder.text, FILES[1:])]:
        for words in ("them: noop", "them: bfloat16", "them: sharing", "ignored: offset"):
            assert words in text
        assert "0123456789ab (view) is fixed" in text and "one of 4 shards" in text
    assert results(folder)["noop"].tag == "skipped"


def test_the_summary_stays_under_githubs_limit(drive, planted):
    report = planted.report
    finding = {**report["divergences"][0], "actual": "x\n" * 3000, "reason": "<" * 2000}
    report["divergences"] = [
        {**finding, "id": f"{i:012x}", "known": i % 2 == 0} for i in range(600)
    ]
    report["notes"] = ["<" * 2000] * 600
    assert len(drive(report).text("summary.md").encode()) < 2**20


def test_a_report_reads_back_whole(drive, hostile, clean):
    for folder in (hostile, clean):
        saved = b"\xef\xbb\xbf" + folder.text("report.json").replace("\n", "\r\n").encode()
        assert drive(saved).text("report.json") == folder.text("report.json")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format_version": 1', '"format_version": 2', "has format version 2"),
        ('"format_version": 1,', "", "is damaged: key 'format_version' not found"),
        ('"programs": 1500', '"programs": "many"', "is damaged: (/programs) type must be number"),
        ('"programs": 1500', '"programs": -1', "is damaged: a total is negative"),
        ('"facet": "values"', '"facet": "taste"', 'is damaged: unknown facet "taste"'),
        ('"id": "', '"id": "../', 'is damaged: "../'),
        ('"shard_index": 0', '"shard_index": 1', "is damaged: shard_index"),
        ('"coverage": {', '"coverage": {{', "is damaged: parse error at line"),
    ],
)
def test_a_newer_or_damaged_report_is_refused(drive, planted, old, new, cause):
    folder = drive(planted.text("report.json").replace(old, new, 1).encode())
    assert folder.done.returncode == 2
    assert f"given.json {cause}" in folder.done.stderr.decode()
    assert not folder.path.exists()


def test_what_is_no_report_is_refused(drive, tmp_path):
    assert b"given.json is damaged" in drive(b"").done.stderr
    assert b"given.json is damaged" in drive(b"[" * 100_000 + b"]" * 100_000).done.stderr
    assert b"none.json: No such file" in drive(str(tmp_path / "none.json")).done.stderr
    assert b"Is a directory" in drive(str(tmp_path)).done.stderr


def test_a_rerun_removes_stale_reproducers_and_nothing_else(drive, planted, clean, tmp_path):
    ours = reproducers(drive(planted.report, tmp_path))
    theirs = ["notes.txt", "reproducers/kept.py", "reproducers/abcdefabcdef.py"]
    for name in theirs:
        (tmp_path / name).write_bytes(ours[0].read_bytes())
    drive(clean.report, tmp_path)
    left = {str(path.relative_to(tmp_path)) for path in tmp_path.rglob("*") if path.is_file()}
    assert left == {*FILES, *theirs}


def test_a_replay_keeps_the_reproducer_that_it_is_given(drive, planted, tmp_path):
    given = reproducers(drive(planted.report, tmp_path / "stridecheck-report"))[0]
    assert stridecheck("replay", given, cwd=tmp_path).returncode == 0
    assert given.exists()


def test_a_file_that_cannot_be_written_leaves_no_part_behind(drive, clean, tmp_path):
    (tmp_path / "junit.xml").mkdir()
    assert b"cannot write" in drive(clean.report, tmp_path).done.stderr
    assert not list(tmp_path.glob("*.tmp"))


@pytest.mark.parametrize(
    ("variables", "coloured"),
    [({}, True), ({"NO_COLOR": ""}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)],
)
def test_colour_is_for_terminals_that_want_it(clean, tmp_path, variables, coloured):
    ours, theirs = pty.openpty()
    command = [os.environ["REPORT_DRIVER"], clean.path / "report.json", tmp_path]
    with subprocess.Popen(command, stdout=theirs, env={"TERM": "xterm", **variables}):
        shown = b""
        while b"PASS" not in shown:
            shown += os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)
    assert (b"\x1b[" in shown) == coloured
    assert b"\x1b" not in clean.done.stdout + clean.done.stderr


SCRIPT = (
    "import torch\nx = torch.zeros(2, 3)\ntry:\n    x.t().view(6)\nexcept RuntimeError:\n    pass\n"
)


def test_explain_reads_scripts_as_people_save_them(tmp_path):
    saved = "\ufeff" + SCRIPT.replace("    ", "\t").replace("pass\n", 'print("größe")  # 形状')
    (tmp_path / "clean.py").write_text(SCRIPT)
    (tmp_path / "saved.py").write_bytes(saved.replace("\n", "\r\n").encode())
    (tmp_path / "commas.py").write_text(SCRIPT.replace("(2, 3)", "(2, 3,)"))
    clean, saved, commas = (
        stridecheck("explain", f"{name}.py", cwd=tmp_path) for name in ("clean", "saved", "commas")
    )
    assert (clean.returncode, clean.stdout) == (0, saved.stdout)
    assert clean.stdout.split() == commas.stdout.replace("3,)", "3)").split()
    assert "The cause is step 2, on line 4: x.t()" in clean.stdout
    assert clean.stdout.endswith("0 bytes copied in all, by 0 of 3 steps\n")


def test_explain_fails_as_run_does_and_never_overwrites_its_script(tmp_path):
    (tmp_path / "s.py").write_text("import torch\ntorch.zeros(2, 3).t().view(6)\n")
    done = stridecheck("explain", "s.py", cwd=tmp_path)
    assert (done.returncode, "cannot merge" in done.stdout) == (1, True)
    assert done.stderr.startswith("s.py:2:")
    assert stridecheck("explain", "none.py", cwd=tmp_path).returncode == 2
    assert stridecheck("explain", "s.py", "--html", "./s.py", cwd=tmp_path).returncode == 2
    assert (tmp_path / "s.py").read_text().startswith("import torch")


def test_help_ends_with_examples(tmp_path):
    for command in ([], ["explain"]):
        done = stridecheck(*command, "--help", cwd=tmp_path)
        assert "stridecheck explain attention.py" in done.stdout.split("EXAMPLES:")[1]
