"""What a subject declares, and what becomes of one that breaks the protocol."""

import json
import re

import pytest
from conftest import ROOT, faulty, python

TINY = python(ROOT / "examples/tiny_subject.py")


def test_only_what_is_declared_is_tested_and_the_report_lists_the_rest(checker):
    done = checker.check(TINY, programs=300)
    report = checker.report()
    assert (done.returncode, done.stderr, report["subject"]) == (0, "", "tiny 1.0")
    assert set(report["ops"]) == {"tensor", "zeros", "zero_", "clone", "detach", "bitwise_not"}
    assert all(count["ok"] > 0 for count in report["ops"].values())
    assert {dtype for dtype, count in report["coverage"]["dtypes"].items() if count} == {"int64"}
    left_out = report["left_out"]
    assert {"view", "bitwise_not.out"} <= set(left_out["ops"]) and "clone" not in left_out["ops"]
    assert "float32" in left_out["dtypes"] and "strides" in left_out["facets"]
    assert "facets left out" in done.stdout
    assert "calls of clone that the subject does not support were left out" in done.stdout


def test_the_exchange_in_the_docs_is_a_real_one(checker):
    page = (ROOT / "docs/protocol.md").read_text().split("## An exchange")[1]
    (checker.folder / "script.py").write_text(re.search(r"```python\n(.*?)```", page, re.S)[1])
    checker.run("replay", "script.py", "--jobs", 1, "--subject-cmd", f"tee in | {TINY} | tee out")
    addresses = re.compile(r'("object"|"storage"): ?\d+')
    for arrow, file in ((">", "in"), ("<", "out")):
        said = (checker.folder / file).read_text().splitlines()[1:]
        shown = re.findall(rf"^{arrow} (.*(?:\n  .*)*)", page, re.M)[1:]
        said, shown = ([json.loads(addresses.sub(r"\1:0", t)) for t in ts] for ts in (said, shown))
        assert shown == said != []


def test_requests_come_in_batches(checker):
    checker.check(f"tee requests | {TINY}", programs=3)
    last = json.loads((checker.folder / "requests").read_text().splitlines()[-1])
    assert last["reset"] and len(last["steps"]) > 1


@pytest.mark.parametrize(
    "edit",
    [
        'line = json.dumps(reply) + "\\r"',
        'reply["from the future"] = [1]',
        'for r in reply["results"]: r["tensors"] = [{**t, "values": t["values"].upper()} '
        'for t in r["tensors"]]',
    ],
)
def test_what_the_protocol_allows_is_accepted(checker, edit):
    assert checker.check(faulty(reply=edit)).returncode == 0


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("./no-such-adapter", "no-such-adapter: "),
        ("true", "did not start: exited with status 0"),
        (python("-c", "import no_such_library"), "No module named 'no_such_library'"),
        ("echo Loading...; cat >/dev/null", 'it wrote: "Loading...'),
        ("cat", '"name" is missing'),
        ("yes", "no JSON object"),
        ("printf '{\\377\\033[2J\\n'; cat >/dev/null", "parse error"),
        ("printf 'bell\\007\\033[2J' >&2", "bell"),
        (faulty(greeting='reply["protocol"] = 2'), "it speaks version 2"),
        (faulty(greeting='reply["ops"] = "all"'), '"ops" must be an array'),
        (faulty(greeting='reply["ops"] = ["clone"]'), "needs the op tensor or zeros"),
        (faulty(greeting='reply["dtypes"] = ["f32"]'), "none of the dtypes"),
        (faulty(greeting='reply["facets"] = ["stride"]'), '"stride" is no facet'),
        (faulty(greeting='reply["facets"] = []'), "declares no facet"),
        (faulty(greeting='del reply["memory"]'), '"memory" is missing'),
    ],
)
def test_a_subject_that_cannot_start_gives_status_2_and_the_cause(checker, command, said):
    done = checker.check(command, jobs=2)
    assert done.returncode == 2
    assert said in done.stderr
    assert "\033" not in done.stderr


def test_a_subject_that_never_greets_is_given_up_on(checker):
    done = checker.check("sleep 600", "--timeout", 0.1)
    assert done.returncode == 2
    assert "did not start: no answer" in done.stderr


def test_asking_for_ops_that_the_subject_lacks_is_refused(checker):
    done = checker.check(TINY, "--ops", "linalg")
    assert done.returncode == 2
    assert "none of the ops to be tested" in done.stderr


def in_each_tensor(statement):
    return f'for t in [t for r in reply["results"] for t in r["tensors"]]: {statement}'


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        ('print("debug: here")', 'it wrote: "debug: here'),
        ("line = json.dumps(reply)[:-5]", "parse error"),
        ('line = \'{"a":\' + "[" * 1000000', "nests deeper than the limit"),
        ('reply["batch"] += 1', '"batch" must be the request\'s'),
        ('reply["results"] = []', "one for each step"),
        ('reply["results"][0] = 3', "must be an object"),
        ('reply["results"][0]["status"] = "ok"', "returned, raised, skipped or unsupported"),
        ('reply["results"][0].update(status="returned", count=-1)', '"count" must be from 0'),
        ('reply["results"][0]["tensors"] = []', "is not described"),
        (in_each_tensor('t["id"] = 10**9'), "there is no tensor 1000000000"),
        (in_each_tensor('t["id"] = -1'), "there is no tensor -1"),
        (in_each_tensor('t["shape"] = [2**64]'), '"shape" must be an integer'),
        (in_each_tensor('t["shape"] = [2**62, 2**62]'), "two hexadecimal digits"),
        (in_each_tensor('t["values"] = "z" * len(t["values"])'), "must be hexadecimal"),
        (in_each_tensor('del t["storage"]'), '"storage" is missing'),
    ],
)
def test_garbage_gives_status_2_and_the_cause(checker, edit, said):
    done = checker.check(faulty(reply=edit))
    assert done.returncode == 2
    assert "broke the protocol" in done.stderr and said in done.stderr
    assert len(done.stderr) < 3000


@pytest.mark.parametrize(
    "lie",
    [
        "strides=[2**62] * len(t['shape'])",
        "strides=[-(2**63)] * len(t['shape'])",
        "offset=-(2**63)",
        "offset=2**63 - 1",
        "nbytes=1, bytes='00'",
        "nbytes=-8, bytes=None",
        "nbytes=2**62, bytes=None",
        "shape=[-1, 2**62], strides=[1, 1]",
        "shape=[2**40] * 100, strides=[0] * 100",
        "dtype='complex128'",
        "dtype='float8'",
        "storage=0, object=0",
    ],
)
def test_an_impossible_tensor_is_a_finding_and_does_no_harm(checker, lie):
    honest = (
        "t.update(bytes=t['values'], offset=0, "
        "strides=[tiny.math.prod(t['shape'][d + 1:]) for d in range(len(t['shape']))])"
    )
    subject = faulty(
        greeting='reply["memory"] = "storage"; reply["facets"] += ["strides", "offset"]',
        reply=in_each_tensor(f"{honest}; t.update({lie})"),
    )
    done = checker.check(subject, programs=10)
    assert (done.returncode, done.stderr) == (1, "")
    assert not any(found["actual"].startswith(("crashed", "hung")) for found in checker.findings())
