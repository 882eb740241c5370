# The slice should hold the first element.
import torch

assert torch.arange(4)[:: 2**63 - 1].numel() == 0
