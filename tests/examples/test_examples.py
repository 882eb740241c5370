"""The examples print what PyTorch's own layers compute for the same job."""

import ast
import os
import subprocess
from pathlib import Path

import torch
import torch.nn.functional as F


def output_of(name):
    program = Path(os.environ["STRIDECHECK"]).with_name(f"example_{name}")
    return subprocess.run([program], capture_output=True, text=True, check=True).stdout


def test_preprocess():
    rows = (torch.arange(480 * 2624) % 251).view(480, 2624)
    bgra = rows[:, : 650 * 4].reshape(480, 650, 4)
    rgb = bgra[16:464, 101:549, [2, 1, 0]].permute(2, 0, 1).float().contiguous()
    mean = torch.tensor([0.485, 0.456, 0.406])[:, None, None]
    deviation = torch.tensor([0.229, 0.224, 0.225])[:, None, None]
    expected = ((F.avg_pool2d(rgb, 2) / 255 - mean) / deviation)[None]
    assert output_of("preprocess") == f"[1, 3, 224, 224] {list(expected.stride())}\n{expected}\n"


def test_attention_with_a_cache_equals_attention_without():
    torch.manual_seed(0)
    weights = torch.rand(24, 8) - 0.5
    tokens = torch.rand(6, 8) * 4 - 2
    q, k, v = (part.view(6, 2, 4).transpose(0, 1) for part in F.linear(tokens, weights).chunk(3, 1))
    expected = F.scaled_dot_product_attention(q, k, v, is_causal=True).transpose(0, 1).flatten(1)
    printed = torch.tensor(ast.literal_eval(output_of("attention").removeprefix("tensor")))
    # It prints four decimals.
    torch.testing.assert_close(printed, expected, rtol=0, atol=1e-4)
