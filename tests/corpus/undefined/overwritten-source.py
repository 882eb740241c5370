# The second value is read after the first has been written over it.
import torch

x = torch.tensor([10, 11, 12, 13])
x.index_copy_(0, torch.tensor([2, 3]), x[::2])
assert x.tolist() == [10, 11, 10, 10]
