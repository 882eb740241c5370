# 4 * (2**62 + 1) elements wrap to 4.
import torch

assert torch.zeros(4).repeat(2**62 + 1).shape == (4,)
