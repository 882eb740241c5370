# The message names nothing that the caller passed.
import torch

try:
    torch.zeros(2).index_put_((), torch.tensor(1.0))
    raise AssertionError("the call returned")
except RuntimeError as e:
    assert "undefined Tensor" in str(e)
