# The second value is read after the first has been written over it.
import torch

x = torch.tensor([10, 11, 12, 13])
x.index_copy_(0, torch.tensor([2, 3]), x[::2])
assert x.tolist() == [10, 11, 10, 10]

# Here the target ends as it began, though each of the three terms changed it.
x = torch.tensor([3, 1, 5, 3, 7])
x[2:].index_add_(0, torch.tensor([0, 0, 0]), x[::2], alpha=-5)
assert x.tolist() == [3, 1, 5, 3, 7]

# A second write puts back what the first changed, after it has been read. Read first, it is 10.
grid = (torch.arange(60) // 6 + 1).view(1, 5, 2, 6)
grid[[0, 0], ::2, torch.tensor([1]), 0] = grid.as_strided((1, 2, 3), (0, 3, 1), 50)
assert grid[0, 2, 1, 0].item() == 9
