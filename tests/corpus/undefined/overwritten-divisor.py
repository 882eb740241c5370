# Every divisor is 1, until the first result is written over it.
import torch

x = torch.tensor([1, 1])
try:
    x.fmod_(x[0].expand(2))
    raise AssertionError("it read the divisor first")
except RuntimeError as e:
    assert str(e) == "ZeroDivisionError"
