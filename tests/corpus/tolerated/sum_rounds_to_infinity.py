# The exact sum fits a float16, and LibTorch's roundings carry it to infinity.
import torch

t0 = torch.zeros((3, 6, 3, 2), dtype=torch.float16)
t1 = torch.tensor([1, 1, 1, 2, 0, 2, 1, 0, 0, 1, 1, 0, 0, 0, 2, 0, 2, 1, 0, 1, 1, 0, 1, 1, 2, 1, 2, 2, 1, 1, 1, 2, 1, 1, 2, 2, 0, 1, 1, 1, 0, 0, 2, 1, 2, 2, 1, 0, 1, 1, 0, 2, 2, 2, 0, 2, 2, 0, 2, 1, 2, 2, 0, 1, 2, 0, 0, 1])
t2 = torch.arange(2448, dtype=torch.float16)
t3 = t2.view((-1, 6, 3, 2))
t4 = t0.index_add_(0, t1, t3, alpha=2.25)
