# The same positions in two layouts give two messages.
import torch

rows = torch.tensor([[0, 7], [8, 0]])
columns = rows.t().contiguous().t()
try:
    torch.zeros(2)[rows]
    raise AssertionError("the call returned")
except IndexError as e:
    assert "index 7 " in str(e)
try:
    torch.zeros(2)[columns]
    raise AssertionError("the call returned")
except IndexError as e:
    assert "index 8 " in str(e)
