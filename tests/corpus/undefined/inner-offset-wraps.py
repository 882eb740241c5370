# The result would be empty, and so fits.
import torch

try:
    torch.zeros((0, 1)).diag_embed(1 - 2**62, 0)
    raise AssertionError("the call returned")
except RuntimeError as e:
    assert "invalid storage offset" in str(e)
