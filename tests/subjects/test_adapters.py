"""The adapters, on the real PyTorch and NumPy."""

import re
import shutil
import subprocess
import sys

import pytest
from conftest import HERE, adapter, python, steps_of

# These tests must pass on a loaded machine too.
PATIENT = ("--timeout", 60)


def test_pytorch_has_every_op_and_agrees_with_itself(checker):
    done = checker.check(adapter("pytorch"), *PATIENT, programs=4000)
    report = checker.report()
    assert (done.returncode, report["divergences"], report["notes"]) == (0, [], [])
    assert report["left_out"] == {"ops": [], "dtypes": [], "facets": []}


def test_a_device_is_used_or_else_named_as_the_cause(checker):
    assert checker.check(adapter("pytorch", "--device", "cpu"), *PATIENT).returncode == 0
    done = checker.check(adapter("pytorch", "--device", "cuda"), *PATIENT)
    assert done.returncode == 2
    assert "CUDA" in done.stderr


@pytest.mark.parametrize(
    ("mode", "op", "expected", "actual"),
    [
        ("meta", "as_strided", "raised RuntimeError: setStorage", "returned"),
        ("fake", "view", "raised RuntimeError: view size is not compatible", "returned"),
        ("refs", "reshape", "returned", "raised"),
    ],
)
def test_real_differences_are_found_and_shrunk(checker, mode, op, expected, actual):
    flags = ("--ops", op, "--ignore", "error-message,error-type,inert-strides")
    checker.check(adapter("pytorch", "--mode", mode), *flags, *PATIENT, programs=200)
    assert any(
        found["op"] == op
        and found["expected"].startswith(expected)
        and found["actual"].startswith(actual)
        and found["steps"] <= 5
        for found in checker.findings()
    )


def test_another_module_may_print_lack_ops_and_hide_its_storages(checker):
    shutil.copy(HERE / "torchlike.py", checker.folder)
    subject = adapter("pytorch", "--module", "torchlike")
    checker.check(subject, "--ops", "stack,cat,exp,empty_like,add_", *PATIENT, programs=150)
    report = checker.report()
    assert report["subject"].startswith("torchlike")
    assert (report["left_out"]["ops"], report["left_out"]["facets"]) == (["cat"], ["sharing"])
    assert [found["op"] for found in checker.findings() if found["facet"] == "values"] == ["stack"]
    assert {found["op"] for found in checker.findings()} == {"stack"}


def test_numpy_differs_where_it_is_known_to(checker):
    checker.check(adapter("numpy"), "--ops", "squeeze,permute,contiguous", *PATIENT, programs=200)
    last_steps = {(found["facet"], steps_of(found)[-1]) for found in checker.findings()}
    assert ("outcome", "t1 = t0.squeeze(0)") in last_steps
    assert ("shape", "t1 = t0.contiguous()") in last_steps


def test_the_numpy_adapter_takes_the_arguments_of_each_op_that_it_declares(checker):
    checker.check(adapter("numpy"), *PATIENT, programs=600)
    misfits = re.compile(r"TypeError.*(positional|keyword) argument")
    assert [found["op"] for found in checker.findings() if misfits.search(found["actual"])] == []


RUN_EACH = """
import pathlib, runpy
for path in pathlib.Path("stridecheck-report/reproducers").iterdir():
    runpy.run_path(str(path))
"""


@pytest.mark.parametrize("wrong", ["values", "errors"])
def test_findings_in_every_family_run_under_pytorch_and_keep_their_ids(checker, wrong):
    subject = python(HERE / "wrong_everywhere.py", wrong)
    known = ("--known", "known.txt", *PATIENT)
    checker.check(subject, *known, "--update-known", programs=250)
    found = checker.findings()
    family_of = dict(re.findall(r"^(\w+) +(\w+)", checker.run("ops").stdout, re.M))
    assert {family_of[each["op"]] for each in found} >= {
        family_of[op] for op in checker.report()["ops"]
    } - {"factory"}

    ran = subprocess.run(
        [sys.executable, "-c", RUN_EACH], cwd=checker.folder, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr

    assert checker.check(subject, *known, programs=1).returncode == 0
    assert checker.report()["fixed"] == []
    assert {each["id"] for each in checker.findings() if each["first_program"] < 0} == {
        each["id"] for each in found
    }


def test_a_wrong_resize_is_one_finding_whatever_else_is_on_the_storage(checker):
    (checker.folder / "resize.py").write_text(
        "import torch\nout = torch.tensor([True])\nalias = out[()]\n"
        "torch.mul(torch.tensor([2, 2]), 7, out=out)\n"
    )
    subject = adapter("pytorch", "--mode", "meta")
    checker.run("replay", "resize.py", "--subject-cmd", subject, "--jobs", 1, *PATIENT)
    assert checker.causes() == [("mul", "shape")]
