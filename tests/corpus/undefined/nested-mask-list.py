# The list takes up two dims but counts as one, so the ellipsis puts it a dim too far.
import torch

x = torch.arange(8).view(2, 2, 2)
assert x[..., torch.tensor([[True, False], [False, True]])].tolist() == [[0, 3], [4, 7]]
try:
    x[..., [[True, False], [False, True]]]
    raise AssertionError("the call returned")
except IndexError as e:
    assert "Dimension out of range" in str(e)
