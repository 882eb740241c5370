# Every term is the first.
import torch

assert torch.arange(0, 2, 0.5, dtype=torch.int64).tolist() == [0, 0, 0, 0]
