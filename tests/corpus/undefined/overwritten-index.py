# The first write turns the second position from 0 into 1.
import torch

x = torch.tensor([2, 9, 0, 9])
x.index_fill_(0, x[::2], 1)
assert x.tolist() == [2, 1, 1, 9]
