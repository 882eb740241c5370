# Cell 2 is both element (0, 1) and element (2, 0). The earlier one stays.
import torch

src = torch.arange(6).view(3, 2)
assert torch.zeros(5, dtype=torch.int64).as_strided_scatter(src, (3, 2), (1, 2))[2].item() == 1
