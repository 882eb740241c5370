"""`stridecheck run`: the corpus, files as people save them, and what it says about bad ones."""

import re
from pathlib import Path

import pytest

CORPUS = Path(__file__).parent.parent / "corpus"
CASES = [
    pytest.param(script, backend, id=f"{script.parent.name}/{script.stem}-{backend}")
    for script in sorted(CORPUS.glob("*/*.py"))
    for backend in ["engine", "libtorch"]
    if script.with_suffix(".out").exists()
    # PyTorch gets these wrong.
    and (script.parent.name, backend) != ("safer", "libtorch")
]


@pytest.mark.parametrize(("script", "backend"), CASES)
def test_corpus(run, script, backend):
    result = run(script.read_bytes(), "--on", backend)
    assert (result.stderr, result.returncode) == ("", 0)
    assert result.stdout == script.with_suffix(".out").read_text()


CLEAN = """import torch
# größe → 形状
try:
    größe = torch.arange(2).view(
        1,  # rows
        2,
    )
except IndexError:
    pass
print(größe, '''→
''')
"""


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("    ", "\t"),
        CLEAN.replace(":\n", ":  \n \t\n  # note\n"),
        CLEAN.replace(" = ", " = \\\n"),
        CLEAN.rstrip(),
        CLEAN + "   ",
        CLEAN + "# end",
    ],
)
def test_files_as_saved(run, saved):
    assert run(saved).stdout == "tensor([[0, 1]]) →\n\n"


BEFORE_RUNNING = {
    "x = (1, 2": "3:5: syntax error: '(' was never closed",
    "x = [1, 2)": "3:10: syntax error: ')' does not match the '[' on line 3",
    "x = 1 +": "3:8: syntax error: expected an expression, found the end of the line",
    "x = 'é' 3": "3:9: syntax error: expected the end of the line, found '3'",
    "x = 'abc": "3:5: syntax error: the string is never closed",
    "x = 012": "3:5: syntax error: invalid number '012'",
    "x = 1__0.5": "3:5: syntax error: invalid number '1__0.5'",
    "x = “a”": '3:5: syntax error: invalid character "“" (U+201C)',
    "  x = 1": "3:3: syntax error: unexpected indent",
    "try:\nx = 1": "4:1: syntax error: expected an indented block, found 'x'",
    "try:\n  x = 1\ny = 2": "5:1: syntax error: expected 'except'",
    "try:\n\tx = 1\n        y = 2": "5:9: syntax error: inconsistent use of tabs and spaces",
    "print(end='', 1)": "3:15: syntax error: positional argument follows keyword argument",
    "print(end='', end='')": "3:15: syntax error: keyword argument repeated: end",
    "f() = 1": "3:1: syntax error: cannot assign to this expression",
    "for i in [1]:\n  pass": "3:1: 'for' is not supported",
    "def f():\n  pass": "3:1: 'def' is not supported",
    "x = [i for i in y]": "3:8: 'for' is not supported",
    "x = 1 if y else 2": "3:7: 'if' is not supported",
    "x = {}": "3:5: dicts and sets are not supported",
    "x = f'{1:3}'": "3:9: format specs are not supported",
    "x = range(3)": "3:5: the builtin 'range' is not supported",
    "import numpy as np": "3:8: importing 'numpy' is not supported",
    "torch.frobnicate(1)": "3:7: unknown op 'torch.frobnicate'",
    "torch.view(1)": "3:7: unknown op 'torch.view'",
    "torch.ops.aten.view.nothing(1)": "3:21: unknown op 'torch.ops.aten.view.nothing'",
    "torch.ones(1).frobnicate()": "3:15: unknown op 'frobnicate'",
    "x = " + "9" * 40: "3:5: the integer is over the limit of 128 bits",
    "x = " + "(" * 201: "3:205: brackets nest deeper than the limit of 200",
    "x = " + "-" * 10**5 + "1": "3:1004: the expression nests deeper than the limit of 1000",
    "x = 1" + "+1" * 10**5: "3:2004: the expression nests deeper than the limit of 1000",
}
ON_REACHING = {
    "x = 2**127": "3:6: the integer is over the limit of 128 bits",
    "x = [[0] * 10**4] * 10**5": "3:19: the list, tuple or string is over the limit",
    "torch.ones(1).expand(2**40).tolist()": "3:29: the list, tuple or string is over the limit",
    "torch.ones([1] * 10**5).tolist()": "3:25: lists and tuples nest deeper than the limit of 200",
    "repr('\\\\' * 2**23)": "3:1: the list, tuple or string is over the limit",
    "x = [0]; x[0] = x": "3:11: changing a list in place so that it nests deeper",
    "x = ()" + "\nx = (x,)" * 300: "203:6: lists and tuples nest deeper than the limit of 200",
    "print(torch.ones(1).expand([2] * 40))": "3:1: cannot print a tensor of shape",
    "torch.ones(1, device='cuda')": "3:7: ones(int, device=str) is not supported; it takes (",
    "torch.ones(1).to('cpu')": "3:15: to(str) is not supported",
    "torch.ones(1).numel": "3:15: 'numel' is a method, and must be called",
}


@pytest.mark.parametrize(
    ("line", "message"), [*BEFORE_RUNNING.items(), *ON_REACHING.items()], ids=lambda text: text[:30]
)
def test_refusals(run, line, message):
    result = run(f"import torch\nprint('ran')\n{line}\n")
    assert result.stderr.startswith(f"stridecheck: s.py:{message}")
    assert (result.returncode, result.stdout) == (2, "ran\n" if line in ON_REACHING else "")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "latin-1"])
def test_other_encodings_are_named(run, encoding):
    result = run("print('é')".encode(encoding))
    assert result.returncode == 2
    assert "save the file as UTF-8" in result.stderr


def test_a_broken_layout_is_not_read(run):
    result = run("import torch\nprint(torch.ones(()).expand(0, -1))", "--on", "libtorch")
    assert result.returncode == 2
    assert "s.py:2:1: cannot read a tensor whose layout is broken: sizes [0, -1]" in result.stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("torch.ones(2).view(3)", "3:15: RuntimeError: shape '[3]' is invalid for input of size 2"),
        ("assert 1 == 2", "3:10: AssertionError"),
        ("assert [], f'{1 + 1} bad'", "3:8: AssertionError: 2 bad"),
        ("try: y\nexcept TypeError: pass", "3:6: NameError: name 'y' is not defined"),
    ],
)
def test_uncaught_exceptions(run, line, message):
    result = run(f"import torch\nprint('ran')\n{line}\nprint('not reached')")
    assert (result.returncode, result.stdout, result.stderr) == (1, "ran\n", f"s.py:{message}\n")


def test_a_bad_backend_gets_the_choices(run):
    result = run("", "--on", "cuda")
    assert result.returncode == 2
    assert "engine, libtorch" in result.stderr


@pytest.mark.parametrize("backend", ["engine", "libtorch"])
@pytest.mark.parametrize(
    "greed",
    [
        "torch.ones(2**40, dtype=torch.uint8)",
        "torch.ones(1).expand(2**38).contiguous()",
        "torch.ones(1).expand(2**37).unbind()",
        "x = [torch.ones(2**23)]" + "\nx += [x[0] + 1]" * 2**15,
        "x = 'a' * 2**23" + "".join(f"\ns{i} = x + x" for i in range(2**16)),
    ],
    ids=["at once", "by a copy", "in views", "in pieces", "in strings"],
)
def test_a_terabyte_is_an_error(run, greed, backend):
    result = run(f"import torch\n{greed}", "--on", backend, "--memory", "256")
    assert result.returncode in (1, 2)
    assert re.search(r"s\.py:\d+:\d+: .*(memory|bad_alloc|limit)", result.stderr)


def test_what_fits_the_memory_limit_runs(run):
    script = "import torch\nprint(torch.empty(2**27).shape)"
    assert run(script).stdout == "torch.Size([134217728])\n"
    assert "can't allocate memory" in run(script, "--memory", "256").stderr


def test_a_long_script(run):
    result = run(
        "import torch\nx = torch.ones(2, 3)\n" + "x = x.t()\n" * 100_001 + "print(x.shape)"
    )
    assert result.stdout == "torch.Size([3, 2])\n"
