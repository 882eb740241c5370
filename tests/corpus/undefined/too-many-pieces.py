# There is no limit: the list of pieces is sized before anything is checked.
import torch

try:
    torch.zeros(0).chunk(2**63 - 1)
    raise AssertionError("the call returned")
except RuntimeError as e:
    assert "vector" in str(e)
