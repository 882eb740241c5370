# Each element is read after it has been overwritten.
import torch

x = torch.arange(8)
x[2::2].copy_(x[:-2:2])
assert x.tolist() == [0, 1, 0, 3, 0, 5, 0, 7]
