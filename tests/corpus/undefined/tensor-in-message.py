# The message holds the operand as C++ prints it.
import torch

try:
    torch.meshgrid([torch.zeros(2, 2)], indexing="ij")
    raise AssertionError("the call returned")
except RuntimeError as e:
    assert "CPUFloatType{2,2}" in str(e)
