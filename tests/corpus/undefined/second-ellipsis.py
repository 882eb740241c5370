# The size in the message lies past the end of the sizes.
import torch

try:
    torch.zeros(2, 3)[..., ..., 0]
    raise AssertionError("the call returned")
except IndexError as e:
    assert "dimension 2 with size" in str(e)
