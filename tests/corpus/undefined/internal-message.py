# The message holds a backtrace.
import torch

try:
    torch.zeros(()).unflatten(0, (1,))
    raise AssertionError("the call returned")
except RuntimeError as e:
    assert "Exception raised from" in str(e)
