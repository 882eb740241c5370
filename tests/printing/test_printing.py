"""Seeded random tensors, printed by the engine's printer and by PyTorch's own."""

import math
import os
import random
import subprocess

import pytest
import torch

INTEGERS = ["uint8", "int8", "int16", "int32", "int64"]
FLOATS = ["float16", "bfloat16", "float32", "float64"]
DTYPES = ["bool", *INTEGERS, *FLOATS, "complex64", "complex128"]
TENSORS_PER_DTYPE = 300
SPECIAL = [0.0, -0.0, math.nan, -math.nan, math.inf, -math.inf]
# Where the notation changes, and where a digit rounds.
THRESHOLDS = [1e-4, 0.99e-4, 1e8, 100000008.0, 1000.0, 1001.0, 1.0, 0.99995, 9.99995, 0.00005, 2.5]


def float_maker(rng):
    scale = 10.0 ** rng.choice([0, 0, 1, 2, 3, -2, -4, 7, 8, rng.randint(-320, 307)])
    ordinary = rng.choice(
        [
            lambda: rng.uniform(-1, 1) * scale,
            lambda: rng.uniform(1, 10) * scale,
            lambda: float(rng.randint(-9, 999)),
            lambda: float(round(rng.uniform(1, 10) * scale)),
            lambda: rng.choice(THRESHOLDS),
        ]
    )
    special_share = rng.choice([0, 0, 0.2, 1])

    def make():
        value = rng.choice(SPECIAL) if rng.random() < special_share else ordinary()
        sign = "-" if math.copysign(1, value) < 0 else ""
        return repr(value) if math.isfinite(value) else f'{sign}float("{abs(value)}")'

    return make


def element_maker(rng, dtype):
    if dtype == "bool":
        share = rng.choice([0, 0.5, 1])
        return lambda: str(rng.random() < share)
    if dtype in INTEGERS:
        limits = torch.iinfo(getattr(torch, dtype))
        reach = 10 ** rng.randint(0, 19)
        return lambda: str(rng.randint(max(limits.min, -reach), min(limits.max, reach)))
    real, imaginary = float_maker(rng), float_maker(rng)
    return real if dtype in FLOATS else lambda: f"complex({real()}, {imaginary()})"


def random_shape(rng):
    return rng.choice(
        [
            lambda: [rng.randint(0, 40)],
            lambda: [rng.randint(1, 3), rng.randint(1, 30)],
            lambda: [rng.choice([0, 1, 1, 2, 2, 3]) for _ in range(rng.randint(0, 5))],
            lambda: [1] * rng.randint(1, 75) + [rng.randint(0, 4)],
            lambda: rng.choice([[1001], [6, 200], [200, 6], [7, 2, 100], [2, 501, 1], [9, 9, 99]]),
        ]
    )()


def random_tensor(rng, dtype):
    shape = random_shape(rng)
    strides = [rng.randint(0, 3) for _ in shape]
    offset = rng.randint(0, 2)
    make = element_maker(rng, dtype)
    elements = ", ".join(make() for _ in range(rng.choice([1, 5, 23])))
    reach = offset + sum(size * stride for size, stride in zip(shape, strides)) + 1
    storage = f"torch.tensor([{elements}], dtype=torch.{dtype}).expand({reach}, -1).contiguous()"
    return f"{storage}.as_strided({shape}, {strides}, {offset})"


def assert_printed_alike(expressions, tmp_path):
    script = tmp_path / "tensors.py"
    script.write_text("import torch\n" + "".join(f'print({e}, end="$")\n' for e in expressions))
    command = [os.environ["STRIDECHECK"], "run", script]
    printed = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    expected = [str(eval(expression)) for expression in expressions]
    for expression, ours, theirs in zip(expressions, printed.split("$"), expected):
        assert ours == theirs, expression
    assert printed.count("$") == len(expressions)


@pytest.mark.parametrize("dtype", DTYPES)
def test_random_tensors(dtype, tmp_path):
    rng = random.Random(dtype)
    assert_printed_alike([random_tensor(rng, dtype) for _ in range(TENSORS_PER_DTYPE)], tmp_path)


def test_edges(tmp_path):
    expressions = [
        "torch.arange(1000)",
        "torch.arange(1001)",
        "torch.arange(3, dtype=torch.uint8).view(torch.bool)",
        "torch.arange(6.0).view(2, 1, 3).expand(2, 2**40, 3)",
        "torch.empty(2**31, 0, 2**31, dtype=torch.bool)",
        *(f"torch.zeros([1] * {rank} + [0], dtype=torch.int8)" for rank in range(12, 24)),
        *(f"torch.ones({count}, dtype=torch.int8)" for count in range(14, 50)),
    ]
    assert_printed_alike(expressions, tmp_path)
