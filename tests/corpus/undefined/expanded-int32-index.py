# Both rows come from position 1, though the second position is 0.
import torch

x = torch.tensor([[0.0, 1.0], [2.0, 3.0]])
index = torch.tensor([[1], [0]], dtype=torch.int32).expand(2, 2)
assert x.gather(0, index).tolist() == [[2.0, 3.0], [2.0, 3.0]]
try:
    torch.zeros(2, 16).scatter_add(0, index[:, :1].expand(2, 16), torch.ones(2, 16))
    raise AssertionError("the call returned")
except RuntimeError as e:
    assert "expected scalar type Long" in str(e)
