# 257 rounds to 256.
import torch

assert (torch.randperm(258, dtype=torch.bfloat16) == 256).sum().item() == 2
