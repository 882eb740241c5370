# The allocation is tried, so the outcome depends on the machine.
import torch

try:
    torch.empty(2**50)
    raise AssertionError("four petabytes were had")
except RuntimeError as e:
    assert "enforce fail at alloc_cpu.cpp" in str(e)
