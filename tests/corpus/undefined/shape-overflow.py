# The product wraps to 4, so the shape passes the count and fails later.
import torch

try:
    torch.zeros(4).view(2**62 + 1, 4)
    raise AssertionError("the call returned")
except RuntimeError as e:
    assert "is invalid for input of size" not in str(e)

# The first stride would be 2**64.
assert torch.zeros(0, 2**32, 0).unflatten(2, (2**32, 0)).stride(0) == 0
