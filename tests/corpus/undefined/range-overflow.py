# Crashes: the division that counts the terms traps.
import torch

torch.arange(0, -(2**63), -1)
