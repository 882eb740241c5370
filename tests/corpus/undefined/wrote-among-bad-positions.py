# One element is written, and the position named is not the first bad one in row-major order.
import torch

x = torch.zeros(2)
columns = torch.tensor([[0, 8], [7, 0]]).t()
try:
    x[columns] = torch.ones(2, 2).t()
    raise AssertionError("the call returned")
except IndexError as e:
    assert "index 8 " in str(e)
assert x.tolist() == [1.0, 0.0]
