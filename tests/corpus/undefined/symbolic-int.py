# A cut far before the start is valid, and is refused.
import torch

try:
    torch.zeros(4).hsplit([-(2**62) - 1])
    raise AssertionError("the call returned")
except RuntimeError as e:
    assert "SymInt" in str(e)
