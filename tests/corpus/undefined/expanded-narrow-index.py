# The values for row 1 start at the end of row 0.
import torch

index = torch.tensor([[1]]).expand(1, 16)
x = torch.zeros(2, 17).scatter_add(0, index, torch.ones(1, 16))
assert x[0, 16].item() == 1
