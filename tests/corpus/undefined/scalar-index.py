# The message gives the size of a dimension that does not exist.
import torch

try:
    torch.zeros(())[1]
    raise AssertionError("the call returned")
except IndexError as e:
    assert "dimension 0 with size" in str(e)
