"""`stridecheck plan`: its output, each rule, and each error."""

import json
import os
import subprocess
from pathlib import Path

import pytest

CASES = sorted((Path(__file__).parent.parent / "corpus" / "plans").glob("*.plan"))
BIG = 2147483647


@pytest.fixture
def run(tmp_path):
    def run_plan(text, *flags):
        (tmp_path / "p.plan").write_bytes(text.encode())
        command = [os.environ["STRIDECHECK"], "plan", "p.plan", *flags]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return run_plan


@pytest.fixture
def solve(run):
    """Takes a chain written as `16 | linear() | reshape(8) | 8,4`, one layer a line."""

    def solve_chain(chain, *flags):
        source, *layers, target = chain.split(" | ")
        return run("\n".join(layers), "--input", f"B,{source}", "--output", f"B,{target}", *flags)

    return solve_chain


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_corpus(run, case, line_end):
    text = case.read_text()
    result = run(text.replace("\n", line_end), *text.splitlines()[0].split()[1:])
    assert (result.returncode, result.stdout) == (0, case.with_suffix(".out").read_text())


@pytest.mark.parametrize(
    ("chain", "first_output"),
    [
        ("16 | linear(None) | reshape(shape=(8, 4, 4,)) | 8,4,4", [128]),
        ("16 | linear() | reshape([2, 2 * 2, 2**3, 1]) | 2,4,8,1", [64]),
        ("24 | reshape(2, 3) | flatten() | 24", None),
        ("6 | reshape(2, 3) | flatten() | 6", [2, 3]),
        ("6 | reshape(2, 3) | permute(3, 1, 2) | flatten() | 6", [2, 3, 1]),
        ("24 | reshape(2, 3) | conv(1, 1) | flatten() | 12", [2, 3, 4]),
        ("16 | reshape(16) | linear(8) | flatten() | 8", [16]),
        ("16 | reshape(4) | linear(8) | flatten() | 32", [4, 4]),
        ("24 | reshape() | transpose(1, 2) | 4,6", [6, 4]),
        ("24 | reshape() | permute(dims=(2, 3, 1)) | 2,3,4", [4, 2, 3]),
        ("3,5 | linear() | transpose(1, 2) | linear(1) | 7,1", [3, 7]),
        ("3,8,8 | conv(kernel_size=3) | flatten() | 72", [2, 6, 6]),
        ("4,9,9 | conv(6, (3, 1), 2, (1, 0), 2, 2, False) | 6,4,5", [6, 4, 5]),
        ("56 | reshape(1, 7) | conv(3, 3, stride=2, padding=1) | 3,4,4", [1, 7, 8]),
        (f"{BIG * BIG} | reshape({BIG}) | {BIG},{BIG}", [BIG, BIG]),
    ],
)
def test_rules(solve, chain, first_output):
    document = json.loads(solve(chain, "--json").stdout)
    if first_output is None:
        assert document["error"]["code"] == "E_AMBIGUOUS"
    else:
        assert document["nodes"][0]["output"] == ["B", *first_output]


STRIDED = "conv(3, 3, stride=2, padding=1) | 3,4,4"
ERRORS = [
    ("4 | reshape(0) | 4", "ARGUMENT", 0, "from 1 to 2147483647, but is 0"),
    ("4 | reshape(-1) | 4", "ARGUMENT", 0, "leave out the last sizes"),
    (f"4 | reshape({BIG + 1}) | 4", "ARGUMENT", 0, "but is 2147483648"),
    ("4 | reshape(2**64 + 4) | 4", "ARGUMENT", 0, "does not fit 64 bits"),
    ("4 | reshape(4.0) | 4", "ARGUMENT", 0, "must be an int, but is 4.0"),
    ("4 | reshape(True) | 4", "ARGUMENT", 0, "must be an int, but is True"),
    ("4 | reshape(B, 4) | 4", "ARGUMENT", 0, "only the axes after the batch"),
    ("4 | reshape(1, 1, 1, 1, 4) | 4", "ARGUMENT", 0, "at most 4 values, but has 5"),
    ("4 | reshape(4, shape=(4,)) | 4", "ARGUMENT", 0, "both by position and by keyword"),
    ("4 | linear(4 // 0) | 4", "ARGUMENT", 0, "by zero"),
    ("4 | linear(width=4) | 4", "ARGUMENT", 0, "'width': it takes out_features, bias"),
    ("4 | linear(4, 1) | 4", "ARGUMENT", 0, "True or False"),
    ("4 | linear() | flatten(1) | 4", "ARGUMENT", 1, "no arguments"),
    ("1,1,1 | conv(1) | 1,1,1", "ARGUMENT", 0, "kernel_size is missing"),
    ("1,1,1 | conv(1, 1, padding=-1) | 1,1,1", "ARGUMENT", 0, "padding must be from 0"),
    ("2,3 | transpose(0, 1) | 3,2", "ARGUMENT", 0, "axis 0 is the batch"),
    ("2,3 | transpose(1, 3) | 3,2", "ARGUMENT", 0, "no axis 3 in its input, which has rank 3"),
    ("2,3 | permute(1, 1) | 3,2", "ARGUMENT", 0, "[1, 1]"),
    ("2,3 | permute() | 3,2", "ARGUMENT", 0, "[]"),
    ("16 | linear(100) | reshape(8, 4, 4) | 8,4,4", "RESHAPE", 1, "100 elements an example"),
    ("16 | reshape(5) | linear(8) | flatten() | 8", "RESHAPE", 0, "a multiple of 5"),
    ("16 | reshape(4) | linear(8) | 8", "RESHAPE", 0, "[B, 4] has 4"),
    ("16 | reshape(4) | 2,8", "RESHAPE", 0, "is 4, but axis 1 of its output must be 2"),
    ("128 | reshape(8, 4, 4) | 128", "RESHAPE", 0, "is 8, but axis 1 of its output must be 128"),
    ("4096 | reshape(512) | conv(3, 1) | 3,4,4", "RESHAPE", 0, "[B, 512, 4, 4] has 8192"),
    ("16 | reshape() | reshape(5, 5, 5) | 5,5,5", "RESHAPE", 1, "125"),
    (f"65 | reshape(1) | {STRIDED}", "RESHAPE", 0, "has at most 64"),
    ("2,3 | flatten() | 5", "RESHAPE", 0, "6 elements"),
    (f"4 | reshape({BIG}, {BIG}, {BIG}) | flatten() | 4", "RESHAPE", 0, "overflows 64 bits"),
    (
        "4 | linear(8) | 10",
        "CONSTRAINT",
        0,
        "out_features is 8, but axis 1 of its output must be 10",
    ),
    ("2,4 | linear() | 3,4", "CONSTRAINT", 0, "2 is not 3"),
    (
        "8 | reshape(2, 2, 2) | linear() | 8",
        "CONSTRAINT",
        1,
        "rank 2 or 3, but its input has rank 4",
    ),
    ("8 | reshape(2, 2, 2) | 2,2,2,1", "CONSTRAINT", 0, "has rank 5"),
    ("3,8,8 | conv(4, 3) | 4,8,8", "CONSTRAINT", 0, "gives 6, but its output [B, 4, 8, 8] needs 8"),
    ("3,2,2 | conv(4, 5, 1, 1) | 4,1,1", "CONSTRAINT", 0, "spans 5"),
    ("3,2,2 | conv(4, 1, groups=2) | 4,2,2", "CONSTRAINT", 0, "does not divide the 3 channels"),
    (f"{2**62} | linear(4) | 4", "CONSTRAINT", 0, "parameter count overflows"),
    (
        f"{2**62},1 | linear(4) | linear(1) | {2**62},1",
        "CONSTRAINT",
        0,
        "count of its output overflows",
    ),
    (f"2,{2**61} | transpose(1, 2) | flatten() | {2**62}", "CONSTRAINT", 1, "copy overflows"),
    (
        "4 | reshape(4) | linear(2) | reshape(2) | conv(1, 1) | flatten() | 4",
        "AMBIGUOUS",
        0,
        "plain",
    ),
    ("4 | linear() | linear() | 4", "AMBIGUOUS", 0, "give out_features"),
    ("3,4,4 | conv(None, 1) | conv(3, 1) | 3,4,4", "AMBIGUOUS", 0, "give out_channels"),
    ("16 | reshape(4) | flatten() | 16", "AMBIGUOUS", 0, "may be 3, 4 or 5; give the reshape"),
    ("16 | reshape() | conv(1, 1) | flatten() | 4", "AMBIGUOUS", 0, "settles one axis, not 3"),
    (f"16 | linear() | reshape(8) | {STRIDED}", "AMBIGUOUS", 0, "[B, 8, 7..8, 7..8]"),
]


@pytest.mark.parametrize(("chain", "code", "node", "detail"), ERRORS, ids=[e[0] for e in ERRORS])
def test_errors(solve, chain, code, node, detail):
    result = solve(chain)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith(f"p.plan:{node + 1}: E_{code} at n{node} (")
    assert detail in result.stderr


def test_an_empty_chain(solve):
    assert solve("4 | 4").stdout.endswith("\nParameters: 0\n")
    assert "E_CONSTRAINT: there is no layer to turn [B, 4] into [B, 5]" in solve("4 | 5").stderr


def test_copies_are_listed(solve):
    # The conv keeps its input's channels-last order, so the second flatten copies too.
    result = solve(
        "16,20 | transpose(1, 2) | reshape(4, 4, 20) | permute(3, 1, 2) | conv(2, 1)"
        " | flatten() | 32"
    )
    assert result.stdout.endswith(
        "\nParameters: 42\n"
        "Copy: n1 (reshape) copies 1,280 bytes per example\n"
        "Copy: n4 (flatten) copies 128 bytes per example\n"
    )


def test_json(run):
    flags = ["--input", "[B, 2, 3]", "--output", " B, 1, 6, 1", "--json"]
    text = "# A comment\n\ntranspose(1, 2)\nreshape(\n  1,\n)\nconv(kernel_size=1, bias=False)"
    document = json.loads(run(text, *flags).stdout)
    nodes = document.pop("nodes")
    assert document == {
        "format_version": 1,
        "input": ["B", 2, 3],
        "output": ["B", 1, 6, 1],
        "dtype": "float32",
        "parameters": 1,
    }
    assert nodes[1] == {
        "index": 1,
        "name": "n1",
        "operation": "reshape",
        "line": 4,
        "arguments": {"shape": [1, 6, 1]},
        "input": ["B", 3, 2],
        "output": ["B", 1, 6, 1],
        "parameters": 0,
        "copied_bytes": 24,
    }
    assert nodes[2]["arguments"]["out_channels"] == 1
    error = json.loads(run("\nflatten()", *flags).stdout)["error"]
    assert (error["code"], error["node"]["line"]) == ("E_CONSTRAINT", 2)


@pytest.mark.parametrize(
    ("text", "shape", "message"),
    [
        ("linear(", "B,4", "p.plan:1:7: syntax error"),
        ("linear()\nrelu()", "B,4", "p.plan:2:1: unknown layer 'relu'; the layers are: reshape"),
        ("x = linear()", "B,4", "p.plan:1:1: a plan holds one call a line"),
        ("linear()", "2,4", "'2,4' is not a shape"),
        ("linear()", "B,4.5", "is not a shape"),
        ("linear()", "[B,4", "is not a shape"),
        ("linear()", "B,0", "not positive"),
        ("linear()", "B,1,1,1,1,1", "has rank 6"),
        ("linear()", f"B,{2**62},4", "overflows"),
    ],
)
def test_bad_input(run, text, shape, message):
    result = run(text, "--input", shape, "--output", "B,4")
    assert result.returncode == 2
    assert message in result.stderr
