# Two short indices broadcast to 2**40 picks.
import torch

rows = torch.zeros(1, 1, dtype=torch.int64).expand(2**20, 1)
try:
    torch.zeros(1, 1)[rows, rows.t()]
    raise AssertionError("four terabytes were had")
except RuntimeError as e:
    assert "4398046511104 bytes" in str(e)
