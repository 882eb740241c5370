# Nothing overflows here.
import torch

try:
    torch.zeros(1).expand(-2)
    raise AssertionError("the call returned")
except RuntimeError as e:
    assert "overflow" in str(e)
