"""Scripts print what Python prints, and raise what it raises."""

import contextlib
import io
import random
import textwrap
import warnings
from pathlib import Path

import pytest

PRELUDE = "import torch\nimport torch.nn.functional as F\n"
FRESH = "x = torch.arange(6).view(2, 3); y = torch.tensor([0.5, -2.0, 3.0])\n"


def assert_runs_as_python(run, snippets, *flags, shown="type(e).__name__, e"):
    script = PRELUDE + "".join(
        f"{FRESH}try:\n{textwrap.indent(snippet, ' ')}\nexcept Exception as e:\n print({shown})\n"
        "print(end='$')\n"
        for snippet in snippets
    )
    with contextlib.redirect_stdout(io.StringIO()) as expected, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exec(script, {})
    result = run(script, *flags)
    assert result.stderr == ""
    outputs = zip(snippets, result.stdout.split("$"), expected.getvalue().split("$"))
    wrong = [
        f"{code}: {ours!r}, not {theirs!r}" for code, ours, theirs in outputs if ours != theirs
    ]
    assert not wrong, "\n".join(wrong)
    assert result.stdout == expected.getvalue()


def snippets_in(name):
    """One a line; an indented line or a clause continues the one before."""
    snippets = []
    for line in (Path(__file__).parent / "snippets" / name).read_text("utf-8").splitlines():
        if line.startswith((" ", "except", "else")):
            snippets[-1] += "\n" + line
        else:
            snippets.append(line)
    return snippets


def test_python(run):
    assert_runs_as_python(run, snippets_in("python.txt"))


@pytest.mark.parametrize("backend", ["engine", "libtorch"])
def test_tensors(run, backend):
    assert_runs_as_python(run, snippets_in("tensors.txt"), "--on", backend)


@pytest.mark.parametrize("backend", ["engine", "libtorch"])
def test_indexing(run, backend):
    assert_runs_as_python(run, snippets_in("indexing.txt"), "--on", backend)


@pytest.mark.parametrize("backend", ["engine", "libtorch"])
def test_operators_on_tensors(run, backend):
    pairs = [("x", "2"), ("2", "x + 1"), ("2.5", "x + 1"), ("5", "y"), ("x", "y"), ("x", "x + 1")]
    arithmetic = "+ - * / // % ** & | ^ << >>".split()
    snippets = [
        f"print(({left}) {symbol} ({right}))"
        for symbol in [*arithmetic, "==", "!=", "<", "<=", ">", ">="]
        for left, right in pairs
    ]
    for symbol in arithmetic:
        snippets += [
            f"z = x; z {symbol}= 2; print(x, z is x)",
            f"x[1, ::2] {symbol}= x[0, 1:]; print(x)",
            f"z = 3; z {symbol}= x + 1; print(z)",
        ]
    # The last digit shows that this multiplies by a reciprocal.
    snippets += ["print((5 / y).tolist())", "print(-x, ~x, abs(y), 0 < x[0, 1] < 2, [x] == [x])"]
    assert_runs_as_python(run, snippets, "--on", backend)


def test_bad_arguments_raise_the_same_class(run):
    assert_runs_as_python(run, snippets_in("bad_arguments.txt"), shown="type(e).__name__")


ATOMS = (
    "0 1 2 3 7 255 True False 0.0 0.5 2.0 1e16 1e-5 3.75 1.5j 0j (1-2j) float('inf') float('nan')"
)
OPERATORS = "+ - * / // % + - * / // % & | ^ >> < <= == != > >= and or"


def random_expression(rng, depth):
    if depth == 0:
        atom = rng.choice(ATOMS.split())
        return rng.choice([atom, atom, atom, f"-{atom}", f"({atom} ** {rng.randint(-2, 3)})"])
    left, right = (random_expression(rng, rng.randrange(depth)) for _ in range(2))
    text = f"{left} {rng.choice(OPERATORS.split())} {right}"
    return rng.choice([text, text, text, f"({text})", f"-({text})", f"(not {text})", f"~({text})"])


def test_random_arithmetic(run):
    rng = random.Random(0)
    assert_runs_as_python(run, [f"print({random_expression(rng, 3)})" for _ in range(3000)])


def test_every_small_slice(run):
    bounds = ["", *map(str, range(-4, 5)), "2**70"]
    slices = [f"{a}:{b}:{step}" for a in bounds for b in bounds for step in ["", -2, -1, 2]]
    assert_runs_as_python(run, [f"print([1, 2, 3][{part}], 'aßc'[{part}])" for part in slices])
