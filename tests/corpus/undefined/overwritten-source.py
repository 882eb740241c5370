# The second value is read after the first has been written over it.
import torch

x = torch.tensor([10, 11, 12, 13])
x.index_copy_(0, torch.tensor([2, 3]), x[::2])
assert x.tolist() == [10, 11, 10, 10]

# Here the target ends as it began, though each of the three terms changed it.
x = torch.tensor([3, 1, 5, 3, 7])
x[2:].index_add_(0, torch.tensor([0, 0, 0]), x[::2], alpha=-5)
assert x.tolist() == [3, 1, 5, 3, 7]
